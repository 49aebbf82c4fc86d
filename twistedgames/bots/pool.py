"""Bots that think in helper processes, since a thread would still hold the GIL.

Each bot (a game's level) has a queue of its own, and never waits for another's: one process is
kept spare for a bot that has none. A room asks one question at a time, so in a queue the rooms
take turns. Where all of a bot's processes are stuck, the next in its queue gets a further one.
"""

import os
import sys
from collections import defaultdict, deque
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from attrs import Factory, define
from msgspec import Raw, msgpack
from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.task import LoopingCall

from twistedgames.api import AnyGame
from twistedgames.bots import worker
from twistedgames.bots.process import BotProcess
from twistedgames.bots.worker import Answer, Question
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits

CORES = max(2, min(8, (os.cpu_count() or 1) - 1))
# Time is counted in beats, so a machine that was suspended blames no bot.
BEAT_SECONDS = 0.25
STUCK_SECONDS = 0.5


class BotFailed(Exception):
    pass


@define(eq=False)
class _Job:
    bot: tuple[str, str]
    question: bytes
    reply: Deferred[bytes] = Factory(Deferred)
    retried: bool = False


class BotPool:
    """A `BotRunner`. It starts no process before the first question."""

    def __init__(self, reactor: Any, log: EventLog, game_files: Iterable[Path] = ()) -> None:
        self.limits = Limits()
        self._reactor, self._log = reactor, log
        # -P keeps the working directory, which may be anyone's, off the import path.
        self._command = [sys.executable, "-P", "-m", worker.__name__, *map(str, game_files)]
        self._queues: defaultdict[tuple[str, str], deque[_Job]] = defaultdict(deque)
        self._processes: set[BotProcess] = set()
        self._starting: BotProcess | None = None
        self._idle: list[BotProcess] = []
        self._busy: dict[BotProcess, _Job] = {}
        self._may_spawn = True
        self._stopped = self._crowded = False
        self._beats = LoopingCall(self._beat)
        self._beats.clock = reactor

    def think(self, game: AnyGame, level: str, view: object, seat: int) -> Deferred[Any]:
        question = Question(game.name, game.version, level, seat, Raw(msgpack.encode(view)))
        job = _Job((game.name, level), msgpack.encode(question))
        self._queues[job.bot].append(job)
        if not (self._beats.running or self._stopped):
            self._beats.start(BEAT_SECONDS, now=False)
        self._may_spawn |= not self._processes
        self._dispatch()
        return job.reply.addCallback(_read_answer, game)

    def stop(self) -> Deferred[Any]:
        self._stopped = True
        if self._beats.running:
            self._beats.stop()
        for process in self._processes:
            process.kill()
        return gatherResults([process.ended for process in self._processes])

    def _dispatch(self) -> None:
        if self._stopped:
            self._fail_queued("the daemon is stopping")
            return
        short = False
        for bot in sorted(self._queues, key=lambda bot: len(self._serving(bot))):
            while self._queues[bot] and self._has_a_share(bot):
                if len(self._idle) <= bool(self._serving(bot)):
                    short = True
                    break
                process, job = self._idle.pop(), self._queues[bot].popleft()
                self._busy[process] = job
                process.ask(job.question)
        if (short or not self._idle) and self._starting is None and self._may_spawn:
            self._spawn()

    def _serving(self, bot: tuple[str, str]) -> list[BotProcess]:
        return [process for process, job in self._busy.items() if job.bot == bot]

    def _has_a_share(self, bot: tuple[str, str]) -> bool:
        """May it have one more process?"""
        serving, most = self._serving(bot), self.limits.bot_processes
        if not serving or len(self._busy) < min(CORES, most):
            return True
        if any(process.spent < STUCK_SECONDS for process in serving):
            return False
        if len(self._busy) >= most and not self._crowded:
            self._crowded = True
            self._log.warn("bots.crowded", game=bot[0], bot=bot[1], waiting=len(self._queues[bot]))
        return len(self._busy) < most

    def _spawn(self) -> None:
        process = BotProcess(self._said)
        try:
            self._reactor.spawnProcess(process, sys.executable, self._command, env=dict(os.environ))
        except Exception as error:
            self._could_not_start(str(error))
        else:
            self._starting = process
            self._processes.add(process)
            process.ended.addCallback(self._ended, process)

    def _could_not_start(self, cause: str) -> None:
        """Those that there are serve on. With none, the questions fail."""
        self._may_spawn = False
        self._log.error("bots.start_failed", cause=cause.strip())
        if not self._idle and not self._busy:
            self._fail_queued(f"no process for bots can be started: {cause}")

    def _fail_queued(self, cause: str) -> None:
        queues, self._queues = self._queues, defaultdict(deque)
        for job in (job for queue in queues.values() for job in queue):
            job.reply.errback(BotFailed(cause))

    def _said(self, process: BotProcess, reply: bytes) -> None:
        job = self._busy.pop(process, None)
        if process is self._starting:
            self._starting = None
        elif job is None:
            return  # It was killed a moment too late.
        self._idle.append(process)
        self._dispatch()
        if job is not None:
            job.reply.callback(reply)

    def _ended(self, cause: str, process: BotProcess) -> None:
        self._processes.remove(process)
        job = self._busy.pop(process, None)
        if process in self._idle:
            self._idle.remove(process)
        elif process is self._starting and not self._stopped:
            self._starting = None
            self._could_not_start(cause)
        elif job is not None and job.retried:
            job.reply.errback(BotFailed(cause))
        elif job is not None:
            # Once may be the system's doing. Twice is the bot's.
            job.retried = True
            self._queues[job.bot].appendleft(job)
        self._dispatch()

    def _beat(self) -> None:
        most = self.limits.bot_seconds
        for process in filter(None, [*self._busy, self._starting]):
            process.count_time(BEAT_SECONDS)
            if process.spent > most:
                process.kill()
                if (job := self._busy.pop(process, None)) is not None:
                    job.reply.errback(BotFailed(f"the bot thought for more than {most:g} seconds"))
        while len(self._idle) > CORES + 1:
            self._idle.pop(0).kill()
        if any(self._queues.values()):
            self._may_spawn = True
            self._dispatch()
        elif not self._busy and self._starting is None:
            self._crowded = False
            self._beats.stop()


def _read_answer(reply: bytes, game: AnyGame) -> Any:
    answer = msgpack.decode(reply, type=Answer)
    if answer.traceback is not None:
        raise BotFailed(answer.traceback)
    return msgpack.decode(answer.action, type=game.command if answer.command else game.action)
