"""One helper process, as the daemon sees it. `worker` is the program that it runs."""

from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, Self

import psutil
from twisted.internet.defer import Deferred
from twisted.internet.error import ProcessExitedAlready
from twisted.internet.protocol import ProcessProtocol
from twisted.protocols.basic import Int32StringReceiver
from twisted.python.failure import Failure


class _Messages(Int32StringReceiver):
    def __init__(self, received: Callable[[bytes], None]) -> None:
        self._received = received

    def stringReceived(self, string: bytes) -> None:
        self._received(string)


class BotProcess(ProcessProtocol):
    """It says one empty message when it is ready, and then one for each question."""

    transport: Any

    def __init__(self, said: Callable[[Self, bytes], None]) -> None:
        self.ended: Deferred[str] = Deferred()
        """With the cause, and the last of what it wrote to standard error."""
        self.spent = 0.0
        """Seconds, on its start or on the question that it has."""
        self._messages = _Messages(partial(said, self))
        self._complaint = b""
        self._cpu = 0.0

    def ask(self, question: bytes) -> None:
        self.count_time(0)
        self.spent = 0
        self.transport.write(len(question).to_bytes(4) + question)

    def count_time(self, seconds: float) -> None:
        """Count what it computed or slept of these last seconds, but no wait for a processor."""
        before, runnable = self._cpu, False
        with suppress(psutil.Error):
            process = psutil.Process(self.transport.pid)
            self._cpu = sum(process.cpu_times()[:2])
            # Elsewhere a process that sleeps is also called running.
            runnable = psutil.LINUX and process.status() == psutil.STATUS_RUNNING
        self.spent += min(self._cpu - before, seconds) or (0 if runnable else seconds)

    def kill(self) -> None:
        with suppress(ProcessExitedAlready):
            self.transport.signalProcess("KILL")

    def outReceived(self, data: bytes) -> None:
        self._messages.dataReceived(data)  # type: ignore[no-untyped-call]

    def errReceived(self, data: bytes) -> None:
        self._complaint = (self._complaint + data)[-2000:]

    def processEnded(self, reason: Failure) -> None:
        complaint = self._complaint.decode(errors="replace")
        self.ended.callback(f"{reason.getErrorMessage()}\n{complaint}")
