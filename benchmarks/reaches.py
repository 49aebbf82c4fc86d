"""What each reach for speed in `twistedgames.internals` gains. Needs Linux.

    python -m benchmarks.reaches [NAME ...] [--rounds 3] [--seconds 6] [--rooms 30]

Those that save CPU are measured as in `benchmarks.paired`, by WebSocket. For those that keep timers
on time, a crowd troubles the daemon, which notes the most CPU that it spent between two rings of a
1 ms timer. Being CPU time, that holds on a busy machine too.
"""

import signal
import socket
import sys
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from statistics import median
from typing import Any

from benchmarks import paired, pinned
from tests.processes import TWISTD, Daemon
from twistedgames.bench.load import WARM_UP_SECONDS

_NOTHING = "lambda *_: None"
# Code that undoes each, for the daemon to run before it starts.
UNDO = {
    "write_now": "internals.write_now = lambda transport, data: transport.write(data)",
    "read_now": "internals.is_open = lambda transport: False",
    "poll_in_slices": f"internals.poll_in_slices = {_NOTHING}",
    "accept_in_slices": f"internals.accept_in_slices = {_NOTHING}",
    "read_in_slices": f"internals.read_in_slices = {_NOTHING}",
}
_TIMER = """
import signal, sys, time
from twisted.internet import reactor
gaps = []
def ring(last):
    gaps.append((now := time.thread_time()) - last)
    reactor.callLater(0.001, ring, now)
def report(*_):
    print(f"longest {max(gaps) * 1000}", file=sys.__stdout__, flush=True)
    gaps.clear()
reactor.callWhenRunning(lambda: ring(time.thread_time()))
signal.signal(signal.SIGUSR2, report)
"""
HELLO = b'{"type":"hello","protocol":1,"name":"Crowd","guest":true}\n'


def start(*prelude: str) -> Daemon:
    code = "\n".join(["from twistedgames import internals", *prelude, TWISTD[-1]])
    limits = "[limits]\ntick-load = 1"
    code = f"open('config.toml', 'w').write({limits!r})\n{code}"
    twistd = [*pinned.ON_SERVER_CORE, sys.executable, "-c", code]
    return Daemon("--web-port=0", "--config=config.toml", twistd=twistd)


def cpu(name: str, options: Namespace) -> list[float]:
    with ExitStack() as running:
        daemons = [running.enter_context(start(code)) for code in (UNDO[name], "")]
        for daemon in daemons:
            running.enter_context(paired.load(daemon, "ws", options))
        for daemon in daemons:
            daemon.wait_for(r"match\.started", options.rooms)
        time.sleep(WARM_UP_SECONDS)
        before = list(map(pinned.cpu_seconds, daemons))
        time.sleep(options.seconds)
        used = [pinned.cpu_seconds(each) - at for each, at in zip(daemons, before, strict=True)]
    return [each / options.seconds / options.rooms * 1e6 for each in used]


@contextmanager
def crowd(daemon: Daemon, size: int, answered: bool) -> Iterator[list[socket.socket]]:
    with ExitStack() as peers:
        joined = []
        for _ in range(size):
            joined.append(peers.enter_context(socket.create_connection(("127.0.0.1", daemon.port))))
            if answered:
                joined[-1].sendall(HELLO)
                joined[-1].recv(65536)
        yield joined


def leave(daemon: Daemon, at_once: Callable[[], Any]) -> None:
    with crowd(daemon, 3000, answered=True) as peers, at_once():
        for peer in peers:
            peer.close()


def arrive(daemon: Daemon, at_once: Callable[[], Any]) -> None:
    with ExitStack() as staying, at_once():
        staying.enter_context(crowd(daemon, 1000, answered=False))


def flood(daemon: Daemon, at_once: Callable[[], Any]) -> None:
    with crowd(daemon, 300, answered=True) as peers, at_once():
        for peer in peers:
            peer.setblocking(False)
            with suppress(BlockingIOError):
                peer.send(b"\n" * 65536)


TROUBLES = {"poll_in_slices": leave, "accept_in_slices": arrive, "read_in_slices": flood}


def stall(name: str, undo: str) -> float:
    longest: list[float] = []

    def send(number: str) -> None:
        daemon.process.send_signal(signal.Signals[number])

    def note() -> None:
        send("SIGUSR2")
        longest.append(float(daemon.wait_for(r"longest (\S+)\n", len(longest) + 1)[1]))

    @contextmanager
    def at_once() -> Iterator[None]:
        """The daemon is stopped meanwhile, since one process cannot be a whole crowd."""
        note()
        send("SIGSTOP")
        yield
        send("SIGCONT")
        time.sleep(2)
        note()

    with start(undo, _TIMER) as daemon:
        daemon.wait_for(r"daemon\.ready")
        time.sleep(0.5)
        TROUBLES[name](daemon, at_once)
    return longest[-1]


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("names", metavar="NAME", nargs="*", help=", ".join(UNDO))
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--seconds", type=float, default=6)
    parser.add_argument("--rooms", type=int, default=30, help="on each daemon")
    options = parser.parse_args()
    pinned.take_load_core()
    for name in options.names or UNDO:
        rounds = [
            [stall(name, UNDO[name]), stall(name, "")] if name in TROUBLES else cpu(name, options)
            for _ in range(options.rounds)
        ]
        without, with_it = map(median, zip(*rounds, strict=True))
        unit = "ms between timers" if name in TROUBLES else "µs a room-second"
        ratios = ", ".join(f"{b / a:.2f}" for a, b in rounds)
        print(f"{name}: {without:.0f} without, {with_it:.0f} with, {unit} ({ratios})", flush=True)


if __name__ == "__main__":
    main()
