"""One match: a game's rules, and the bookkeeping that every game would otherwise repeat."""

import re
from collections.abc import Mapping, Sequence
from functools import partial
from typing import Any, Generic, TypeAlias

from msgspec import msgpack

from twistedgames.api import (
    TICK,
    Action,
    Answers,
    Ask,
    Game,
    Illegal,
    Options,
    Over,
    Player,
    Rng,
    Story,
    Tick,
    View,
    who,
)
from twistedgames.engine import inputs
from twistedgames.engine.inputs import Arrival, EventEntry, JournalEntry, event_of
from twistedgames.engine.lineup import Lineup
from twistedgames.engine.past_views import PastViews
from twistedgames.engine.profiles import read_profile, write_profile
from twistedgames.engine.vetting import Unfit, vet_hooks, vet_pending
from twistedgames.marks import holds_mark, unquote, with_quoted_marks


class Match(Generic[Options, Action, View]):
    """Feeds inputs to the rules, and notes each in `journal`, which its owner may drain.

    Sealed answers wait here and not in the rules, so no view can give one away.

    Time is an input too: `elapse` comes before whatever happens in an ask. It is noted only once
    `timed` says that the rules can tell, so a game without clocks has none in its journal.
    """

    __slots__ = (
        "commanded",
        "ended_early",
        "game",
        "held",
        "journal",
        "lineup",
        "mark_typed",
        "ms",
        "opening",
        "past",
        "pending",
        "rules",
        "sealed",
        "sealed_ms",
        "step",
        "timed",
    )

    def __init__(
        self,
        game: Game[Options, Action, View],
        seats: int,
        options: Options,
        seed: bytes,
        players: Sequence[Arrival] | None = None,
    ) -> None:
        """Without `players` they are nameless people, who take the teams in turn."""
        self.game = game
        self.rules = game.start(seats, options, Rng(seed))
        self.step = 0
        self.ms = 0
        """How long the open ask has lasted."""
        self.sealed: dict[int, Action] = {}
        self.sealed_ms: dict[int, int] = {}
        self.held: Answers[Action] = Answers()
        self.commanded: dict[int, int] = {}
        """By seat, the `seq` of its last command."""
        self.lineup = Lineup()
        self.past = PastViews(game) if game.lag_compensation else None
        self.ended_early = False
        self.mark_typed = holds_mark(options)
        """An option, answer or command has held text that a story would take for a name."""
        self.journal: list[JournalEntry[Action]] = []
        hooks = vet_hooks(game, self.rules)
        self.timed = bool(hooks)
        if players is None:
            players = [Arrival(team=n % game.teams if game.teams else None) for n in range(seats)]
        if "on_join" in hooks or game.drop_in or game.teams:
            self._note(0, inputs.Began(list(players)))
        self.opening: Story = _joined(*map(self._seat, players))
        """What `on_join` said of the starting seats."""
        self.pending = self._vet(self.rules.pending())

    @property
    def seats(self) -> int:
        """One more than the highest seat that has been taken."""
        return len(self.lineup.players)

    @property
    def forfeits(self) -> list[int]:
        return self.lineup.forfeits

    @property
    def ask(self) -> int:
        """The number by which an answer says which question it is for."""
        return self.step + 1

    @property
    def asked(self) -> list[int]:
        seats = self.pending.seats if isinstance(self.pending, Ask) else ()
        return [seat for seat in seats if seat not in self.lineup.free]

    @property
    def waiting(self) -> list[int]:
        """The seats that owe an answer."""
        return [seat for seat in self.asked if seat not in self.sealed]

    @property
    def deadline_ms(self) -> int | None:
        """The `ms` at which a timed ask ends."""
        seconds = self.pending.seconds if isinstance(self.pending, Ask) else None
        return None if seconds is None else max(0, round(seconds * 1000))

    @property
    def ticking(self) -> bool:
        return isinstance(self.pending, Tick)

    @property
    def result(self) -> Over | None:
        """The ranks and scores once it is over."""
        return self.lineup.place(self.pending) if isinstance(self.pending, Over) else None

    @property
    def placed(self) -> list[int]:
        """The seats that the result lists."""
        over = self.result
        return [seat for seat, rank in enumerate(over.ranks) if rank] if over else []

    def view(self, seat: int | None) -> View:
        return self.rules.view(None if self.game.shared_view else seat)

    def scores(self) -> list[int]:
        """So far, by seat. A game that has no `scores` gives zeros."""
        scores = self.game.scores(self.view(None)) if self.game.scores else ()
        by_seat = scores if isinstance(scores, Mapping) else dict(enumerate(scores))
        return [by_seat.get(seat, 0) for seat in range(self.seats)]

    def profile(self, seat: int) -> bytes:
        """What to store for a seat's player."""
        return write_profile(self.game, getattr(self.rules, "profile", lambda _: None)(seat))

    def elapse(self, ms: int) -> Story:
        """The open ask has lasted this long. At its deadline, that plays the step."""
        if not isinstance(self.pending, Ask):
            return None
        before, self.ms = self.ms, max(ms, self.ms)
        overdue = self._overdue()
        if overdue or (self.timed and self.ms != before):
            last = self.journal[-1] if self.journal else None
            if last and last.step == self.step and isinstance(event_of(last), inputs.Elapsed):
                self.journal.pop()  # Whatever it came before was refused.
            self._note(0, inputs.Elapsed(self.ms))
        return self._close_ask() if overdue else None

    def answer(self, seat: int, action: Action) -> Story:
        """Seal a seat's answer. The last one plays the step."""
        if seat not in (waiting := self.waiting):
            raise Illegal("It is not your turn.")
        self.rules.check(seat, action)
        self.mark_typed |= holds_mark(action)
        self.sealed[seat] = action
        self.sealed_ms.setdefault(seat, self.ms)
        self.journal.append(JournalEntry(self.step, seat, action))
        return self._close_ask() if waiting == [seat] else None

    def hold(self, seat: int, action: Action) -> None:
        """Make this the seat's action for every tick until its next."""
        previous = self.held.get(seat)
        if action == previous:
            return
        self.rules.check(seat, action)
        self.held[seat] = action
        if previous is None:
            self.held = Answers(sorted(self.held.items()))
        self.journal.append(JournalEntry(self.step, seat, action))

    def tick(self) -> Story:
        step = self.rules.step
        story = with_quoted_marks(step, self.held) if self.mark_typed else step(self.held)
        self.step += 1
        if (pending := self.rules.pending()) is not TICK:
            self.pending = self._vet(pending)
        if self.past is not None:
            self.past.keep(self.rules, self.lineup.occupied)
        return story

    def command(self, seat: int, command: object, seq: int = 0, seen: float | None = None) -> Story:
        """Apply a command, or raise `Illegal`. `seen` is the step that its sender claims to see."""
        if seat not in self.lineup.occupied or isinstance(self.pending, Over):
            raise Illegal("You are not playing.")
        arguments, encoded = [seat, command, self.ms], msgpack.encode(command)
        if self.past is None:
            seen = None
        else:
            seen = self.past.allowed(seat, seen, self.step) if self.ticking else None
            arguments += [
                self.view(seat) if seen is None else self.past.view(seat, self.step - seen)
            ]
        typed = self.mark_typed or holds_mark(command)
        story = self._call("on_command", *arguments, quoting=typed)
        self.mark_typed = typed
        self._note(seat, inputs.Commanded(encoded, seq, seen))
        if seq:
            self.commanded[seat] = seq
        return self._after_hook(story)

    def join(self, player: Arrival) -> Story:
        """Give a newcomer to a drop-in match `lineup.next_seat`."""
        self._note(self.lineup.next_seat, inputs.Joined(player))
        return self._after_hook(self._seat(player))

    def leave(self, seat: int) -> Story:
        """Free a seat of a drop-in match. When the last is freed, the rules are asked no more."""
        self._note(seat, inputs.Left())
        self.lineup.free.append(seat)
        for by_seat in (self.sealed, self.sealed_ms, self.held, self.commanded):
            by_seat.pop(seat, None)
        if self.past is not None:
            self.past.forget(seat)
        story = self._call("on_leave", seat)
        return self._after_hook(story) if self.lineup.occupied else story

    def forfeit(self, seat: int) -> Story:
        """Put a seat last. The match ends if too few remain; otherwise the seat is still asked."""
        self.journal.append(JournalEntry(self.step, seat, None))
        self.forfeits.append(seat)
        story = self._call("on_leave", seat)
        if self.lineup.too_few(self.game) and not isinstance(self.rules.pending(), Over):
            self._end()
            return story
        return self._after_hook(story) if hasattr(self.rules, "on_leave") else story

    def end_early(self) -> None:
        """End it where it stands: those who have not forfeited rank by their scores so far."""
        self._note(0, inputs.EndedEarly())
        self._end()

    def _note(self, seat: int, event: inputs.Event) -> None:
        self.journal.append(EventEntry(self.step, seat, None, event))

    def _call(self, hook: str, *arguments: object, quoting: bool = False) -> Story:
        method = getattr(self.rules, hook, None)
        if method and (quoting or self.mark_typed):
            method = partial(with_quoted_marks, method)
        return method(*arguments) if method else None

    def _seat(self, player: Arrival) -> Story:
        seat, profile = self.lineup.next_seat, read_profile(self.game, player.profile)
        self.lineup.add(player)
        return self._call("on_join", seat, Player(player.team, player.bot, profile))

    def _vet(self, pending: object) -> Ask | Tick | Over:
        lineup, needed, most = self.lineup, self.seats, self.seats
        if self.game.drop_in:
            needed, most = 0, self.game.seats[-1]
        elif isinstance(pending, Over) and pending.unranked:
            raise Unfit("pending returned unranked seats.\nOnly a drop-in game may have those.")
        elif hasattr(self.rules, "on_leave"):
            needed = max(lineup.remaining, default=-1) + 1
        vetted = vet_pending(pending, lineup.occupied, range(needed, most + 1))
        self.timed |= isinstance(vetted, Ask) and vetted.seconds is not None
        return vetted

    def _overdue(self) -> bool:
        return (deadline := self.deadline_ms) is not None and self.ms >= deadline

    def _after_hook(self, story: Story) -> Story:
        """The ask goes on as the rules now put it, with the answers that still fit."""
        self.pending = self._vet(self.rules.pending())
        asked = self.asked
        self.sealed = {
            seat: action
            for seat, action in self.sealed.items()
            if seat in asked and self._allows(seat, action)
        }
        self.sealed_ms = {seat: self.sealed_ms.get(seat, 0) for seat in self.sealed}
        if not isinstance(self.pending, Ask):
            self.ms = 0
        elif self._overdue() or (asked and not self.waiting):
            return _joined(story, self._close_ask())
        return story

    def _allows(self, seat: int, action: Action) -> bool:
        try:
            self.rules.check(seat, action)
        except Illegal:
            return False
        return True

    def _close_ask(self) -> Story:
        # The order of arrival must not reach the rules, unless they ask for the times.
        times = dict(sorted(self.sealed_ms.items()))
        answers = _WatchedAnswers(sorted(self.sealed.items()), times)
        self.sealed, self.sealed_ms, self.ms = {}, {}, 0
        try:
            story = self._call("step", answers)
        except Illegal as error:
            advice = "Only check may raise Illegal. By the time of step, it is too late to refuse."
            raise Unfit(f"step raised {error!r}.\n{advice}") from error
        if answers.ms_was_read and not self.timed:
            self.timed = True
            # Before the answer that played this step, so that a replay has them by then.
            self.journal.insert(-1, EventEntry(self.step, 0, None, inputs.AnswerTimes(times)))
        self.step += 1
        self.pending = self._vet(self.rules.pending())
        if self.past is not None:
            self.past.kept.clear()
        return story

    def _end(self) -> None:
        game = self.game
        over = Over.by_score(self.scores(), lowest_wins=game.lowest_wins)
        self.pending = Over(over.ranks, over.scores, False if game.cooperative else None)
        self.ended_early = True


AnyMatch: TypeAlias = Match[Any, Any, Any]


class _WatchedAnswers(Answers[Action]):
    ms_was_read = False

    @property
    def ms(self) -> dict[int, int]:
        self.ms_was_read = True
        return super().ms


def _joined(*stories: Story) -> Story:
    if any(isinstance(story, str) for story in stories):
        raise Unfit("A hook returned text.\nReturn None, or a list of sentences.")
    return [line for story in stories for line in story or ()]


def tell(sentence: str, names: Sequence[str]) -> str:
    """Put the players' names into a sentence of a story."""
    by_mark = {who(seat): name for seat, name in enumerate(names)}
    return unquote(re.sub(r"\{\d+\}", lambda mark: by_mark.get(mark[0], mark[0]), sentence))
