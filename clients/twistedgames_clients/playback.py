"""A recorded match, playing again. To a scene it is a `Table` at which nobody is ever asked."""

from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterator
from copy import deepcopy
from typing import Any

import msgspec
from attrs import evolve

from twistedgames.api import Story
from twistedgames.engine.inputs import Elapsed, event_of
from twistedgames.engine.match import AnyMatch, tell
from twistedgames.replay_file import Recording

MAX_BOOKMARKS = 300
MIN_STEPS_APART = 300
TOLD_LINES = 30
# A turn is shown for as long as it took, within these bounds.
TURN_SECONDS = 1.0
LONGEST_TURN_SECONDS = 5.0


class Playback:
    ask = None
    answer = None
    waiting: tuple[int, ...] = ()
    code = link = ""

    def __init__(self, recording: Recording) -> None:
        self.options = msgspec.to_builtins(recording.replay.options)
        self.chosen_seat: int | None = None
        self.steps = recording.replay.steps
        self.rate: int | None = None
        """Steps a second, if the match is played in real time."""
        self._recording = recording
        self._match = recording.replay.start(recording.game)
        self._apart = max(MIN_STEPS_APART, self.steps // MAX_BOOKMARKS + 1)
        self._bookmarks: list[AnyMatch] = []
        self._story: list[tuple[tuple[int, int], str]] = []
        self._hooks: defaultdict[int, list[int]] = defaultdict(list)
        """By step, the `ms` of each command, arrival and departure in it."""
        events = ((entry.step, event_of(entry)) for entry in recording.replay.entries)
        self._turn_ms = {step: event.ms for step, event in events if isinstance(event, Elapsed)}
        self._survey()
        self._playing: Iterator[Story] = iter(())
        self._hooks_played = 0
        self._share = 0.0
        """How much of the present step's time has passed."""
        self._names: list[str] | None = None
        self.seek(0)

    @property
    def step(self) -> int:
        return self._match.step

    @property
    def realtime(self) -> bool:
        return self._match.ticking or (self.ended and self.rate is not None)

    @property
    def seat(self) -> int | None:
        return self.chosen_seat if self.chosen_seat in self._match.lineup.occupied else None

    @property
    def names(self) -> list[str]:
        if self._names is None:
            names, free = self._recording.names_in(self._match), self._match.lineup.free
            self._names = ["" if seat in free else name for seat, name in enumerate(names)]
        return self._names

    @property
    def teams(self) -> list[int | None]:
        return [player.team for player in self._match.lineup.players]

    @property
    def seconds(self) -> float | None:
        return None if (ms := self._match.deadline_ms) is None else ms / 1000

    @property
    def seconds_left(self) -> float | None:
        return None if self.seconds is None else max(0, self.seconds - self.elapsed)

    @property
    def elapsed(self) -> float:
        return 0 if self.seconds is None else self._ms / 1000

    @property
    def view(self) -> Any:
        # A view may share lists with the rules, which go on changing them.
        return deepcopy(self._match.view(self.seat))

    @property
    def ended(self) -> bool:
        return self._match.result is not None

    @property
    def told(self) -> list[str]:
        """The latest that has happened, in words."""
        end = bisect_right(self._story, (self.step, self._hooks_played), key=lambda line: line[0])
        return [text for _, text in self._story[max(0, end - TOLD_LINES) : end]]

    def run(self, seconds: float) -> Iterator[None]:
        """Let time pass, yielding after each change."""
        self._share += seconds / self._step_seconds
        # Rounding, so that frames which are a little early or late still get one step each.
        while not self.ended and self._share > (0.5 if self._match.ticking else 1):
            over = (self._share - 1) * self._step_seconds
            self._finish_step()
            self._share = over / self._step_seconds
            yield
        due = bisect_right(self._hooks.get(self.step, ()), self._ms)
        for _ in range(due - self._hooks_played):
            next(self._playing, None)
            self._hooks_played, self._names = self._hooks_played + 1, None
            yield

    def seek(self, step: int) -> None:
        step, replay = max(0, min(self.steps, step)), self._recording.replay
        kept = self._bookmarks[: step // self._apart]
        self._match = _copy(kept[-1]) if kept else replay.start(self._recording.game)
        first = bisect_left(replay.entries, self.step, key=lambda entry: entry.step)
        self._playing = evolve(replay, entries=replay.entries[first:]).play(self._match)
        self._hooks_played, self._share, self._names = 0, 0, None
        # A command may end the match after its last step.
        for _ in range(step - self.step + (0 < step == self.steps)):
            self._finish_step()

    def frame(self) -> Any:
        return self.view

    def act(self, action: object) -> None:
        """The past cannot be changed."""

    steer = act

    def command(self, command: object, *, this_ask: bool = False) -> bool:
        return False

    @property
    def _ms(self) -> float:
        return max(0, self._share) * self._turn_ms.get(self.step, 0)

    @property
    def _step_seconds(self) -> float:
        if self._match.ticking:
            return 1 / self._recording.game.steps_per_second
        return max(TURN_SECONDS, min(LONGEST_TURN_SECONDS, self._turn_ms.get(self.step, 0) / 1000))

    def _finish_step(self) -> None:
        step, self._names = self.step, None
        for _ in self._playing:
            if self.step > step:
                self._hooks_played = 0
                return
            self._hooks_played += 1

    def _survey(self) -> None:
        """One pass finds the story, and leaves copies along the way so that no seek is long."""
        match, recording, step = self._match, self._recording, 0
        for story in recording.replay.play(match):
            if match.ticking:
                self.rate = recording.game.steps_per_second
            if match.step == step:
                self._hooks[step].append(match.ms)
            elif match.step % self._apart == 0 and recording.game.checkpoints:
                self._bookmarks.append(_copy(match))
            step = match.step
            if story:
                when, names = (step, len(self._hooks.get(step, ()))), recording.names_in(match)
                self._story += [(when, tell(sentence, names)) for sentence in story]


def _copy(match: AnyMatch) -> AnyMatch:
    match.journal.clear()
    return deepcopy(match, {id(match.game): match.game})
