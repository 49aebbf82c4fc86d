"""The shooter's score, lives and reinforcements."""

from collections.abc import Mapping
from typing import Annotated, Final, Self

from attrs import define, evolve, frozen

from twistedgames.api import TICK, Meta, Over, Rng, Story, Tick, who
from twistedgames.games.shooter.sky import BULLET_SLOTS, SIZE, Downed, ShooterView, advance
from twistedgames.games.steering import COUNTDOWN, Steer

ENEMIES_PER_SEAT: Final = 4
KILL_POINTS: Final = 10  # times the wave

_MARGIN: Final = 400  # keeps the whole of an enemy in the picture
_ABSENCE: Final = (20, 80)  # steps before an enemy comes back
_OPENING: Final = 240  # steps over which the first enemies arrive


@frozen
class ShooterOptions:
    lives: Annotated[int, Meta(ge=1, le=20, title="Team lives")] = 5


@define
class Shooter:
    rng: Rng
    now: ShooterView
    due: list[int]
    """By enemy slot, the `clock` at which it next appears."""

    @classmethod
    def start(cls, seats: int, options: ShooterOptions, rng: Rng) -> Self:
        planes = tuple(SIZE * (seat + 1) // (seats + 1) for seat in range(seats))
        enemies = ENEMIES_PER_SEAT * seats
        view = ShooterView(
            planes=planes,
            targets=planes,
            banks=(0,) * seats,
            bullets=((None,) * BULLET_SLOTS,) * seats,
            enemies=(None,) * enemies,
            blasts=((0, 0, 0),) * enemies,
            pause=COUNTDOWN,
            clock=0,
            wave=1,
            score=0,
            kills=(0,) * seats,
            lives=options.lives,
        )
        return cls(rng, view, [1 + _OPENING * slot // enemies for slot in range(enemies)])

    def pending(self) -> Tick | Over:
        if self.now.lives:
            return TICK
        # The waves never end, so a team plays for its score and always falls at last.
        return Over((1,) * len(self.now.planes), scores(self.now), won=False)

    def check(self, seat: int, action: Steer) -> None:
        """Any target will do."""

    def step(self, actions: Mapping[int, Steer]) -> Story:
        wave = self.now.wave
        self.now, downed = advance(self.now, actions)
        story = []
        for enemy in downed:
            story += self._settle(enemy)
        if not self.now.lives:
            return [*story, self._summary()]
        if self.now.clock in self.due:
            self._reinforce()
        if self.now.wave != wave:
            story.append(f"Wave {self.now.wave} begins, at {self.now.score} points")
        return story

    def view(self, seat: int | None) -> ShooterView:
        return self.now

    def _settle(self, enemy: Downed) -> list[str]:
        now = self.now
        self.due[enemy.slot] = now.clock + self.rng.between(*_ABSENCE)
        if enemy.by is not None:
            kills = tuple(count + (seat == enemy.by) for seat, count in enumerate(now.kills))
            self.now = evolve(now, kills=kills, score=now.score + KILL_POINTS * now.wave)
            return []
        if not now.lives:
            return []
        lives = now.lives - 1
        self.now = evolve(now, lives=lives)
        return [f"An enemy lands: {lives or 'no'} {'life' if lives == 1 else 'lives'} left"]

    def _reinforce(self) -> None:
        enemies = [*self.now.enemies]
        for slot, clock in enumerate(self.due):
            if clock == self.now.clock:
                enemies[slot] = (self.rng.between(_MARGIN, SIZE - _MARGIN), SIZE)
        self.now = evolve(self.now, enemies=tuple(enemies))

    def _summary(self) -> str:
        now = self.now
        kills = ", ".join(f"{who(seat)} shot {count}" for seat, count in enumerate(now.kills))
        return f"The match ends in wave {now.wave}, with {now.score} points: {kills}"


def scores(view: ShooterView) -> tuple[int, ...]:
    """Every seat has the team's score."""
    return (view.score,) * len(view.planes)
