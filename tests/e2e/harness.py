"""Real daemons and real sockets, on loopback, for the few tests that need them."""

import json
import socket
import tempfile
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

from tests import processes
from tests.processes import CLI, PATIENCE, TWISTD

__all__ = ["CLI", "PATIENCE", "TWISTD", "Daemon", "Process", "ProcessCase", "Socket", "scratch"]


class Process(processes.Process):
    """It is killed when the test ends."""

    def __init__(self, test, command, **options):
        super().__init__(command, **options)
        test.addCleanup(self.close)


class Daemon(processes.Daemon):
    """It is killed when the test ends. With `ready=False`, nothing waits for it to start."""

    def __init__(self, test, *flags, ready=True, **options):
        super().__init__(*flags, **options)
        test.addCleanup(self.close)
        if ready:
            self.wait_for(r"daemon\.ready .*\n")


class Socket:
    """A client that knows only JSON lines."""

    def __init__(self, test, port):
        self.socket = socket.create_connection(("127.0.0.1", port), PATIENCE)
        self._lines = self.socket.makefile("rb")
        test.addCleanup(self.close)

    def send(self, type, **fields):
        self.socket.sendall(json.dumps({"type": type, **fields}).encode() + b"\n")

    def receive(self):
        """The next message, or None at the end."""
        line = self._lines.readline()
        return json.loads(line) if line else None

    def until(self, type, **fields):
        while (message := self.receive()) is not None:
            if message["type"] == type and fields.items() <= message.items():
                return message
        raise AssertionError(f"the connection closed before a {type} with {fields}")

    def hello(self, name, **fields):
        self.send("hello", protocol=1, name=name, **fields)
        return self.until("welcome")

    def close(self):
        self._lines.close()
        self.socket.close()


class ProcessCase(SynchronousTestCase):
    def run_cli(self, *arguments):
        """The exit status and output of a `twistedgames` command."""
        process = Process(self, [*CLI, *arguments])
        return process.wait(), process.output


def scratch(test):
    folder = tempfile.TemporaryDirectory(prefix="tg-")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)
