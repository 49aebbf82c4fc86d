"""A recorded match, playing again. To a scene it is a `Table` at which nobody is ever asked."""

from bisect import bisect_left
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import msgspec
from attrs import evolve

from twistedgames.api import Story
from twistedgames.engine.match import Match, tell
from twistedgames.replay_file import Recording

MAX_BOOKMARKS = 300
MIN_STEPS_APART = 300
TOLD_LINES = 30


class Playback:
    ask = None
    answer = None
    waiting: tuple[int, ...] = ()
    seconds = seconds_left = None
    elapsed = 0
    code = link = ""

    def __init__(self, recording: Recording) -> None:
        self.names = recording.names
        self.teams: list[int | None] = [None] * len(self.names)
        self.options = msgspec.to_builtins(recording.replay.options)
        self.seat: int | None = None
        self.steps = recording.replay.steps
        self._recording = recording
        self._match = recording.replay.start(recording.game)
        self.realtime = self._match.ticking
        self._apart = max(MIN_STEPS_APART, self.steps // MAX_BOOKMARKS + 1)
        # One pass leaves copies along the way, so that no seek has far to go.
        self._bookmarks = [_copy(self._match)]
        self._story: list[tuple[int, str]] = []
        for story in recording.replay.play(self._match):
            self._story += [(self.step, tell(sentence, self.names)) for sentence in story or ()]
            if self.step % self._apart == 0:
                self._bookmarks.append(_copy(self._match))
        self._playing: Iterator[Story] = iter(())
        self.seek(0)

    @property
    def step(self) -> int:
        return self._match.step

    @property
    def view(self) -> Any:
        # A view may share lists with the rules, which go on changing them.
        return deepcopy(self._match.view(self.seat))

    @property
    def ended(self) -> bool:
        return self.step >= self.steps

    @property
    def told(self) -> list[str]:
        """The latest that has happened, in words."""
        end = bisect_left(self._story, self.step + 1, key=lambda line: line[0])
        return [text for _, text in self._story[max(0, end - TOLD_LINES) : end]]

    def advance(self) -> None:
        next(self._playing, None)

    def seek(self, step: int) -> None:
        step, replay = max(0, min(self.steps, step)), self._recording.replay
        self._match = _copy(self._bookmarks[step // self._apart])
        first = bisect_left(replay.entries, self.step, key=lambda entry: entry.step)
        self._playing = evolve(replay, entries=replay.entries[first:]).play(self._match)
        for _ in range(step - self.step):
            self.advance()

    def frame(self) -> Any:
        return self.view

    def act(self, action: object) -> None:
        """The past cannot be changed."""

    steer = act

    def command(self, command: object, *, this_ask: bool = False) -> bool:
        return False


def _copy(match: Match[Any, Any, Any]) -> Match[Any, Any, Any]:
    match.journal.clear()
    return deepcopy(match, {id(match.game): match.game})
