"""Bots that think in helper processes, since a thread would still hold the GIL."""

import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from msgspec import Raw, msgpack
from twisted.internet.defer import Deferred, DeferredSemaphore, TimeoutError, gatherResults
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure

from twistedgames.api import AnyGame
from twistedgames.bots import worker as bot_worker
from twistedgames.bots.worker import Answer, Question

MAX_WORKERS = max(2, min(8, (os.cpu_count() or 1) - 1))
THINK_SECONDS = 20


class BotFailed(Exception):
    pass


class _WorkerDied(BotFailed):
    pass


class _Answers(Int32StringReceiver):
    def __init__(self, worker: "_Worker") -> None:
        self._worker = worker

    def stringReceived(self, string: bytes) -> None:
        self._worker.answer.callback(string)


class _Worker(ProcessProtocol):
    transport: Any

    def __init__(self) -> None:
        self.answer: Deferred[bytes] = Deferred()
        self.ended: Deferred[None] = Deferred()
        self._answers = _Answers(self)
        self._complaint = b""

    def ask(self, question: bytes) -> Deferred[bytes]:
        self.answer = Deferred()
        self.transport.write(len(question).to_bytes(4) + question)
        return self.answer

    def kill(self) -> None:
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")

    def outReceived(self, data: bytes) -> None:
        self._answers.dataReceived(data)  # type: ignore[no-untyped-call]

    def errReceived(self, data: bytes) -> None:
        self._complaint = (self._complaint + data)[-2000:]

    def processEnded(self, reason: Failure) -> None:
        self.ended.callback(None)
        if not self.answer.called:
            complaint = self._complaint.decode(errors="replace")
            self.answer.errback(_WorkerDied(f"{reason.getErrorMessage()}\n{complaint}"))


class BotPool:
    """A `BotRunner`. Workers are started when they are first needed."""

    def __init__(self, reactor: Any, game_files: Iterable[Path] = ()) -> None:
        self._reactor = reactor
        self._game_files = [str(path) for path in game_files]
        self._turns = DeferredSemaphore(MAX_WORKERS)
        self._workers: set[_Worker] = set()
        self._idle: list[_Worker] = []
        self._stopped = False

    def think(self, game: AnyGame, level: str, view: object, seat: int) -> Deferred[Any]:
        question = Question(game.name, game.version, level, seat, Raw(msgpack.encode(view)))
        return Deferred.fromCoroutine(self._think(game, msgpack.encode(question)))

    def stop(self) -> Deferred[Any]:
        self._stopped = True
        for worker in self._workers:
            worker.kill()
        return gatherResults([worker.ended for worker in self._workers])

    async def _think(self, game: AnyGame, question: bytes) -> Any:
        async with self._turns:
            try:
                reply = await self._ask(question)
            except _WorkerDied:
                # Once may be the system's doing. Twice is the bot's.
                reply = await self._ask(question)
        answer = msgpack.decode(reply, type=Answer)
        if answer.traceback is not None:
            raise BotFailed(answer.traceback)
        return msgpack.decode(answer.action, type=game.action)

    async def _ask(self, question: bytes) -> bytes:
        if self._stopped:
            raise BotFailed("the daemon is stopping")
        self._idle = [worker for worker in self._idle if worker in self._workers]
        worker = self._idle.pop() if self._idle else self._spawn()
        try:
            reply = await worker.ask(question).addTimeout(THINK_SECONDS, self._reactor)
        except TimeoutError:
            worker.kill()
            raise BotFailed(f"the bot thought for more than {THINK_SECONDS} seconds") from None
        self._idle.append(worker)
        return reply

    def _spawn(self) -> _Worker:
        worker = _Worker()
        self._workers.add(worker)
        worker.ended.addCallback(lambda _: self._workers.discard(worker))
        # -P keeps the working directory, which may be anyone's, off the import path.
        command = [sys.executable, "-P", "-m", bot_worker.__name__, *self._game_files]
        self._reactor.spawnProcess(worker, sys.executable, command, env=dict(os.environ))
        return worker
