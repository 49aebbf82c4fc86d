"""The admin socket, which only the daemon's user can open."""

import os
import secrets
import sys
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from pathlib import Path
from typing import Any

import msgspec
from twisted.application.service import Service
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime
from twisted.internet.protocol import Factory, connectionDone
from twisted.protocols.basic import LineOnlyReceiver
from twisted.python.failure import Failure

from twistedgames.daemon.admin.messages import (
    LOOPBACK_FILE,
    SOCKET_FILE,
    Answer,
    Call,
    Declined,
    LoopbackPort,
)
from twistedgames.server.event_log import EventLog

CALL_SECONDS = 5
# The longest path of a UNIX socket on macOS; Linux allows four bytes more.
MAX_SOCKET_PATH = 103


class AdminListener(Service):
    """Start it only once the state directory is ours: it replaces what an earlier run left."""

    def __init__(self, reactor: Any, state_dir: Path, factory: "AdminFactory") -> None:
        self._reactor, self._state_dir, self._factory = reactor, state_dir, factory
        self._port: Any = None

    def startService(self) -> None:
        factory = self._factory
        socket, loopback = self._state_dir / SOCKET_FILE, self._state_dir / LOOPBACK_FILE
        self._state_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
        socket.unlink(missing_ok=True)
        loopback.unlink(missing_ok=True)
        if sys.platform != "win32" and len(os.fsencode(socket)) <= MAX_SOCKET_PATH:
            self._port = self._reactor.listenUNIX(str(socket), factory, mode=0o600)
        else:
            factory.token = secrets.token_hex()
            self._port = self._reactor.listenTCP(0, factory, interface="127.0.0.1")
            loopback.touch(mode=0o600)
            loopback.write_bytes(
                msgspec.json.encode(LoopbackPort(self._port.getHost().port, factory.token))
            )

    def stopService(self) -> object:
        if self._port is None:
            return None
        (self._state_dir / LOOPBACK_FILE).unlink(missing_ok=True)
        return self._port.stopListening()


class AdminFactory(Factory):
    noisy = False

    def __init__(
        self, clock: IReactorTime, log: EventLog, run: Callable[[Call], Awaitable[object]]
    ) -> None:
        self.token = ""
        self.clock = clock
        self._log = log
        self._run = run

    def buildProtocol(self, addr: object) -> "_AdminProtocol":
        return _AdminProtocol(self)

    async def answer(self, line: bytes) -> Answer:
        try:
            call = msgspec.json.decode(line, type=Call)
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return Answer(error=f"the daemon does not understand that: {error}")
        if not compare_digest(call.token.encode(), self.token.encode()):
            return Answer(error="that is not this daemon's token")
        try:
            return Answer(await self._run(call))
        except Declined as declined:
            return Answer(error=str(declined))
        except Exception:
            self._log.failure("admin.failed", Failure(), by=call.user)
            return Answer(error="the daemon has a bug, which is in its log")


class _AdminProtocol(LineOnlyReceiver):
    delimiter = b"\n"
    transport: Any

    def __init__(self, factory: AdminFactory) -> None:
        self._factory = factory

    def connectionMade(self) -> None:
        self._overdue = self._factory.clock.callLater(CALL_SECONDS, self.transport.abortConnection)

    def lineReceived(self, line: bytes) -> None:
        if self._overdue.active():
            self._overdue.cancel()
            Deferred.fromCoroutine(self._serve(line))

    def connectionLost(self, reason: Failure = connectionDone) -> None:
        if self._overdue.active():
            self._overdue.cancel()

    async def _serve(self, line: bytes) -> None:
        self.transport.write(msgspec.json.encode(await self._factory.answer(line)) + self.delimiter)
        self.transport.loseConnection()
