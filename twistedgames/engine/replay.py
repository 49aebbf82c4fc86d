"""A match as its seed and its inputs, and playing those again."""

from collections.abc import Iterator, Sequence
from typing import Generic

from attrs import field, frozen

from twistedgames.api import Action, Game, Options, Story, View
from twistedgames.engine.inputs import JournalEntry, event_of
from twistedgames.engine.match import Match


class Diverged(Exception):
    """The inputs do not fit the rules: the journal is damaged, or the game has changed."""


@frozen
class Replay(Generic[Options, Action]):
    """All that it takes to bring a match back, up to `steps` steps."""

    seats: int
    options: Options
    seed: bytes = field(repr=False)
    steps: int
    entries: Sequence[JournalEntry[Action]] = field(repr=False)

    def start(self, game: Game[Options, Action, View]) -> Match[Options, Action, View]:
        return Match(game, self.seats, self.options, self.seed)

    def play(self, match: Match[Options, Action, View]) -> Iterator[Story]:
        """Feed the inputs to a match fresh from `start`, yielding after each step."""
        for entry in self.entries:
            yield from _tick_until(match, entry.step)
            if event_of(entry):
                match.end_early()
            elif entry.action is None:
                match.forfeit(entry.seat)
            elif match.ticking:
                match.hold(entry.seat, entry.action)
            else:
                story = match.answer(entry.seat, entry.action)
                if match.step > entry.step:
                    yield story
        yield from _tick_until(match, self.steps)


def _tick_until(match: Match[Options, Action, View], step: int) -> Iterator[Story]:
    while match.step < step and match.ticking:
        yield match.tick()
    if match.step != step:
        raise Diverged(f"the journal goes on at step {step}, but the match is at {match.step}")
