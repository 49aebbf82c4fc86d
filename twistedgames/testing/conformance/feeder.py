"""Gives a checked match its inputs, and looks at what each one does."""

import re
from collections import Counter
from collections.abc import Callable
from contextlib import suppress

from twistedgames.api import Illegal, Story
from twistedgames.engine.match import AnyMatch
from twistedgames.testing.conformance.failure import Check, CheckFailed
from twistedgames.testing.conformance.position import Position
from twistedgames.testing.conformance.replays import digest
from twistedgames.testing.conformance.timing import TICK_SECONDS, Timer
from twistedgames.testing.conformance.values import brief, difference


class Feeder:
    """Each input also goes to a `twin`, whose rules keep being restored from checkpoints."""

    def __init__(self, match: AnyMatch, twin: AnyMatch | None, timer: Timer) -> None:
        self.match = match
        self.digests = [digest(match, None)]
        """One at the start, and one wherever a replay will pause."""
        self.slow: set[int] = set()
        """The places in `digests` that took longer than a tick to reach."""
        self.seconds = 0.0
        self.counts: Counter[str] = Counter()
        self._twin = twin
        self._timer = timer
        if match.journal:
            self._note("on_join", match.opening)

    def feed(self, give: Callable[[AnyMatch], Story], hook: str | None = None) -> Story:
        match, step, began = self.match, self.match.step, self._timer()
        story = give(match)
        if hook or story or match.step > step:
            match.view(None)
            seconds = self._timer() - began
            self.seconds += min(seconds, TICK_SECONDS)
            if seconds > TICK_SECONDS:
                self.slow.add(len(self.digests))
            self._note(hook or "step", story)
        if self._twin is not None:
            # A twin that has gone astray may refuse it, and `compare` will say where.
            with suppress(Illegal):
                give(self._twin)
        return story

    def command(
        self, position: Position, seat: int, command: object, seen: float | None
    ) -> str | None:
        """Returns why the rules refuse it, if they do."""
        try:
            self.feed(lambda match: match.command(seat, command, seen=seen), "on_command")
        except Illegal as refusal:
            position.require_unchanged(
                self.match.rules,
                f"on_command, before it refused {brief(command)},",
                "Raise Illegal first. A refused command is not in the replay.",
            )
            self.counts["refused commands"] += 1
            return str(refusal) or "no"
        self.counts["commands"] += 1
        return None

    def restore_twin(self, position: Position) -> None:
        if self._twin is not None:
            self._twin.rules = position.restore()
            self._twin.journal.clear()

    def compare(self) -> None:
        if self._twin is not None and self.match.rules != self._twin.rules:
            path, real, restored = difference("rules", self.match.rules, self._twin.rules)
            raise CheckFailed(
                Check.CHECKPOINTS,
                f"The same inputs made {path} {real} in the match, and {restored} in a copy that "
                "was restored from a checkpoint.",
                "Take chance only from the Rng that start is given, never from random or the time. "
                "Keep all state in fields, and no list in two places, as [[0] * 3] * 3 does.",
            )

    def _note(self, hook: str, story: Story) -> None:
        _check_story(hook, story, self.match.seats)
        self.digests.append(digest(self.match, story))


def _check_story(hook: str, story: object, seats: int) -> None:
    if story is None:
        return
    if not isinstance(story, list | tuple) or not all(isinstance(line, str) for line in story):
        advice = 'Return None, or a list of sentences: [f"{who(seat)} scores"].'
        raise CheckFailed(Check.API, f"{hook} returned {brief(story)}.", advice)
    for line in story:
        if any(int(seat) >= seats for seat in re.findall(r"\{(\d+)\}", line)):
            problem = f"The story names a seat that is not there: {line!r}"
            raise CheckFailed(Check.API, problem, f"Give who() a seat from 0 to {seats - 1}.")
