"""A match as its seed and its inputs, and playing those again."""

from collections.abc import Iterator, Sequence
from typing import Any, Generic

from attrs import field, frozen
from msgspec import msgpack

from twistedgames.api import Action, Game, Options, Story, View
from twistedgames.engine import inputs
from twistedgames.engine.inputs import JournalEntry, event_of
from twistedgames.engine.match import AnyMatch, Match

_HOOKS = (inputs.Began, inputs.Joined, inputs.Left, inputs.Commanded)


class Diverged(Exception):
    """The inputs do not fit the rules: the journal is damaged, or the game has changed."""


@frozen
class Replay(Generic[Options, Action]):
    """All that it takes to bring a match back, up to `steps` steps."""

    seats: int
    """At the start."""
    options: Options
    seed: bytes = field(repr=False)
    steps: int
    entries: Sequence[JournalEntry[Action]] = field(repr=False)

    def start(self, game: Game[Options, Action, View]) -> Match[Options, Action, View]:
        return Match(game, self.seats, self.options, self.seed, first_players(self.entries))

    def play(self, match: Match[Options, Action, View]) -> Iterator[Story]:
        """Feed the inputs to a match fresh from `start`, yielding after each step and each hook."""
        for entry in self.entries:
            yield from _tick_until(match, entry.step)
            story = _feed(match, entry)
            if story or match.step > entry.step or isinstance(event_of(entry), _HOOKS):
                yield story
        yield from _tick_until(match, self.steps)


def first_players(entries: Sequence[JournalEntry[Any]]) -> list[inputs.Arrival] | None:
    """Those who began a match, if its journal names them."""
    first = event_of(entries[0]) if entries else None
    return first.players if isinstance(first, inputs.Began) else None


def _tick_until(match: AnyMatch, step: int) -> Iterator[Story]:
    while match.step < step and match.ticking:
        yield match.tick()
    if match.step != step:
        raise Diverged(f"the journal goes on at step {step}, but the match is at {match.step}")


def _feed(match: AnyMatch, entry: JournalEntry[Any]) -> Story:
    seat, event = entry.seat, event_of(entry)
    if event is not None:
        return _feed_event(match, seat, event)
    if entry.action is None:
        return match.forfeit(seat)
    if not match.ticking:
        return match.answer(seat, entry.action)
    match.hold(seat, entry.action)
    return None


def _feed_event(match: AnyMatch, seat: int, event: inputs.Event) -> Story:
    game = match.game
    match event:
        case inputs.Began():
            return match.opening
        case inputs.Joined(player) if game.drop_in and seat == match.lineup.next_seat:
            return match.join(player)
        case inputs.Left() if game.drop_in and seat in match.lineup.occupied:
            return match.leave(seat)
        case inputs.Commanded(command, seq, seen) if game.command is not None:
            return match.command(seat, msgpack.decode(command, type=game.command), seq, seen)
        case inputs.Elapsed(ms):
            return match.elapse(ms)
        case inputs.AnswerTimes(times):
            match.sealed_ms = dict(times)
        case inputs.EndedEarly():
            match.end_early()
        case _:
            raise Diverged(f"the match has no place for {type(event).__name__} at seat {seat}")
    return None
