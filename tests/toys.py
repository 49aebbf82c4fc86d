"""Games that exist to put the engine in a corner."""

from attrs import define, frozen

from twistedgames.api import TICK, Ask, Coordinate, Game, Illegal, Over, Rng


@frozen
class Push:
    by: int = 0


@frozen
class Dial:
    positions: tuple[Coordinate, ...]
    steps: int
    padding: str = ""


@frozen
class DialOptions:
    steps: int = 600
    ask_every: int = 0
    """Makes every so-many-th step a turn for seat 0, and 1 makes it a turn-based game."""
    padding: int = 0
    breaks_in: str = ""
    breaks_at: int = 0


@define
class Dials:
    """Each seat pushes its own dial, and the highest wins."""

    options: DialOptions
    positions: list[int]
    steps: int = 0

    @classmethod
    def start(cls, seats, options, rng: Rng):
        rules = cls(options, [0] * seats)
        rules._maybe_break("start")
        return rules

    def pending(self):
        self._maybe_break("pending")
        if self.steps >= self.options.steps:
            return Over.by_score(self.positions)
        every = self.options.ask_every
        return Ask((0,)) if every and (self.steps + 1) % every == 0 else TICK

    def check(self, seat, action):
        self._maybe_break("check")
        if action.by < -9:
            raise Illegal("Not so hard.")

    def step(self, actions):
        self._maybe_break("step")
        for seat, action in actions.items():
            self.positions[seat] += action.by
        self.steps += 1

    def view(self, seat):
        self._maybe_break("view")
        return Dial(tuple(self.positions), self.steps, "x" * self.options.padding)

    def _maybe_break(self, hook):
        if self.options.breaks_in == hook and self.steps >= self.options.breaks_at:
            raise RuntimeError(f"a bug in {hook}")


def _broken_bot(view, seat, random):
    raise RuntimeError("a bug in the bot")


dials = Game(
    name="dials",
    version=1,
    title="Dials",
    seats=range(1, 5),
    options=DialOptions,
    action=Push,
    view=Dial,
    start=Dials.start,
    bots={
        "easy": lambda view, seat, random: Push(-1),
        "broken": _broken_bot,
        "cheat": lambda view, seat, random: Push(-100),
    },
)
