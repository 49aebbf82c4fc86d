"""Real daemons and real sockets, on loopback, for the few tests that need them."""

import json
import os
import re
import socket
import subprocess
import sys
import tempfile
import threading
from pathlib import Path

from twisted.trial.unittest import SynchronousTestCase

# Only a failing test waits this long.
PATIENCE = 60
TWISTD = [sys.executable, "-c", "from twisted.scripts.twistd import run; run()"]
CLI = [sys.executable, "-m", "twistedgames.cli"]


class Process:
    """A child whose output can be waited for. It is killed when the test ends."""

    def __init__(self, test, command, *, cwd=None, env=None):
        self.lines = []
        self._changed = threading.Condition()
        self._ended = False
        self.process = subprocess.Popen(
            command,
            cwd=cwd or scratch(test),
            env={**os.environ, "PYTHONUTF8": "1", **(env or {})},
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
        )
        self._reader = threading.Thread(target=self._read, daemon=True)
        self._reader.start()
        test.addCleanup(self.kill)

    @property
    def output(self):
        return "".join(self.lines)

    def wait_for(self, pattern):
        """The first match of a regular expression in the output."""
        with self._changed:
            self._changed.wait_for(lambda: self._ended or re.search(pattern, self.output), PATIENCE)
            found = re.search(pattern, self.output)
        assert found, f"{pattern!r} never came:\n{self.output}"
        return found

    def wait(self):
        """The exit status, once all output has been read."""
        status = self.process.wait(PATIENCE)
        self._reader.join(PATIENCE)
        return status

    def kill(self):
        self.process.kill()
        self.wait()
        self.process.stdin.close()

    def _read(self):
        with self.process.stdout:
            for line in self.process.stdout:
                with self._changed:
                    self.lines.append(line)
                    self._changed.notify_all()
        with self._changed:
            self._ended = True
            self._changed.notify_all()


class Daemon(Process):
    """`twistd twistedgames` on free ports of loopback. Later flags win over these."""

    def __init__(self, test, *flags, state_dir=None, twistd=TWISTD, ready=True, env=None):
        self.state_dir = state_dir or scratch(test)
        command = [*twistd, "--nodaemon", "--pidfile=", "twistedgames"]
        command += ["--interface", "127.0.0.1", "--port", "0", "--state-dir", str(self.state_dir)]
        command += ["--web-port", "off", "--discovery-port", "off", *map(str, flags)]
        super().__init__(test, command, env=env)
        if ready:
            self.ready_line = self.wait_for(r"daemon\.ready .*\n")[0]
            self.port = int(re.search(r" port=(\d+)", self.ready_line)[1])
            self.address = f"127.0.0.1:{self.port}"

    def stop(self):
        self.process.terminate()
        return self.wait()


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
        process = Process(self, [*CLI, *map(str, arguments)])
        return process.wait(), process.output


def scratch(test):
    folder = tempfile.TemporaryDirectory(prefix="tg-")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)
