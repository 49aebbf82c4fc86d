"""Playing a match again, here and in fresh processes, which this module is the program of."""

import os
import subprocess
import sys
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from importlib import import_module
from itertools import chain
from pathlib import Path
from typing import Any
from zlib import crc32

from msgspec import Struct, convert, msgpack

from twistedgames.api import AnyGame, Story
from twistedgames.engine.game_file import LOOSE_PREFIX, import_file
from twistedgames.engine.inputs import EventEntry
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Replay
from twistedgames.testing.conformance.budget import Budget
from twistedgames.testing.conformance.failure import Check, CheckFailed

HASH_SEEDS = ("1", "2")
_IN_FRESH_PROCESS = "TWISTEDGAMES_CHECK_REPLAYS"
_PROGRAM = f"from {__name__} import main; main()"


class PlayedMatch(Struct):
    number: int
    seats: int
    options: Any
    seed: bytes
    steps: int
    entries: bytes
    digests: list[int]
    """At the start, and wherever its replay pauses."""

    def replay(self, game: AnyGame) -> Replay[Any, Any]:
        action: Any = game.action
        entries = msgpack.decode(self.entries, type=list[EventEntry[action]])
        options = convert(self.options, game.options, str_keys=True)
        return Replay(self.seats, options, self.seed, self.steps, entries)

    def first_difference(self, game: AnyGame) -> int | None:
        """The step at which a replay goes another way."""
        step = 0
        try:
            replay = self.replay(game)
            match = replay.start(game)
            for expected, story in zip(
                self.digests, chain([None], replay.play(match)), strict=True
            ):
                step = match.step
                if digest(match, story) != expected:
                    return step
        except Exception:
            return step
        return None


class _Job(Struct):
    path: list[str]
    module: str
    file: str | None
    attribute: str
    played: list[PlayedMatch]
    until: float
    """By `time.time`, so that a process's start counts too."""


def digest(match: AnyMatch, story: Story) -> int:
    viewers = [None] if match.game.shared_view else [None, *match.lineup.occupied]
    return crc32(msgpack.encode([list(map(match.view, viewers)), story, match.pending]))


def replay_afresh(game: AnyGame, played: Sequence[PlayedMatch], seconds: float) -> list[int | None]:
    """For each match that there was time for: where it goes another way under another hash seed."""
    if _IN_FRESH_PROCESS in os.environ:
        raise RuntimeError('call check_game under `if __name__ == "__main__":`, or in a test')
    module, attribute = _home_of(game)
    by_file = module == "__main__" or module.startswith(LOOSE_PREFIX)
    file = sys.modules[module].__file__ if by_file else None
    job = _Job([*map(str, sys.path)], module, file, attribute, list(played), time.time() + seconds)

    def replay(hash_seed: str) -> list[int | None]:
        environment = {**os.environ, "PYTHONHASHSEED": hash_seed, _IN_FRESH_PROCESS: "1"}
        command = [sys.executable, "-P", "-c", _PROGRAM]
        done = subprocess.run(
            command, input=msgpack.encode(job), env=environment, capture_output=True
        )
        if done.returncode:
            raise CheckFailed(
                Check.REPLAYS,
                f"A fresh process cannot load the game.\n{done.stderr.decode(errors='replace')}",
                f"Make {module} importable by itself, as the daemon's bots need it to be.",
            )
        return msgpack.decode(done.stdout, type=list[int | None])

    with ThreadPoolExecutor() as threads:
        by_match = zip(*threads.map(replay, HASH_SEEDS), strict=False)
    return [next((step for step in steps if step is not None), None) for steps in by_match]


def _home_of(game: AnyGame) -> tuple[str, str]:
    """The module and the name by which another process can find this very game."""
    homes = [
        (name, attribute)
        for name, module in list(sys.modules.items())
        if getattr(module, "__dict__", {}).get("__file__")
        for attribute, value in list(vars(module).items())
        if value is game
    ]
    if not homes:
        advice = "Define it at a module's top level, as an entry point needs: game = Game(...)."
        raise CheckFailed(Check.REPLAYS, "A fresh process cannot find the game.", advice)
    # A module is listed again when it has finished loading, so the one that made it comes first.
    return min(homes, key=lambda home: home[0] == "__main__")


def main() -> None:
    answers, sys.stdout = sys.stdout.buffer, sys.stderr
    job = msgpack.decode(sys.stdin.buffer.read(), type=_Job)
    budget = Budget(job.until, time.time)
    sys.path[:] = job.path
    module = import_file(Path(job.file)) if job.file else import_module(job.module)
    game = getattr(module, job.attribute)
    steps = []
    for each in job.played:
        steps.append(each.first_difference(game))
        if not budget.left:
            break
    answers.write(msgpack.encode(steps))
