"""The stress benchmark's cases. Each makes its trouble, and returns a note of what it did."""

import re
import selectors
import socket
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from datetime import datetime
from itertools import cycle, pairwise
from random import Random

from benchmarks.stress_peers import HOST, Player, Target, connect, hello, line
from twistedgames.daemon.descriptors import room_for_sockets

IDLERS = 10_000
# As many as one address may have.
FLOODERS = 300
TRICKLERS = 1_000
MATCHES = 3_000
TABLES = 10


def calm(target: Target) -> str:
    time.sleep(target.seconds)
    return "no trouble"


def idle(target: Target) -> str:
    room_for_sockets(None)
    players: list[Player] = []
    while len(players) < IDLERS:
        batch = [Player(target.port, "Idler") for _ in range(200)]
        players += [player for player in batch if player.until("welcome")]
    time.sleep(target.seconds)
    for player in players:
        player.close()
    time.sleep(2)
    return f"{len(players):,} said hello, waited, and left at once"


def messages(target: Target) -> str:
    some = [line("list"), line("create", game="pong"), line("chat", text="hi"), line("ping")]
    some += [line("watch", room=target.room), line("leave"), line("history")]
    return _flood(target, hello("Flooder"), b"".join(some) * 400)


def junk(target: Target) -> str:
    noise = Random(0).randbytes(30_000) + b"x\n" * 5_000 + b"[" * 30_000 + b"\n"
    return _flood(target, b"", noise)


def blanks(target: Target) -> str:
    return _flood(target, b"", b"\n" * 65_536)


def endless(target: Target) -> str:
    return _flood(target, b"", b"x" * 65_536)


def pages(target: Target) -> str:
    return _flood(target, b"", b"GET /healthz HTTP/1.1\r\n\r\n" * 200, target.web_port)


def connections(target: Target) -> str:
    made = 0
    for _, port in zip(target.rounds(), cycle([target.port, target.port, target.web_port])):
        with connect(port) as peer, suppress(ConnectionError):
            peer.sendall(hello("Passer-by"))
        made += 1
    return f"{made:,} connections"


def datagrams(target: Target) -> str:
    random = Random(0)
    kinds = [random.randbytes(random.randrange(1, 1400)) for _ in range(50)]
    kinds += [b"\xff\xff\xff\xffTSource Engine Query\0"] * 50
    sent = 0
    with socket.socket(type=socket.SOCK_DGRAM) as peer:
        for _ in target.rounds():
            for datagram in kinds:
                peer.sendto(datagram, (HOST, target.port))
            sent += len(kinds)
    return f"{sent:,} datagrams, half junk and half A2S"


def deaf(target: Target) -> str:
    spectator, began = Player(target.port, "Deaf"), time.monotonic()
    spectator.socket.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 1)
    spectator.send("watch", room=target.room)
    while time.monotonic() - began < 120:
        if re.search(r'player\.disconnected .*"Deaf"', target.log):
            return f"the spectator was dropped after {time.monotonic() - began:.0f} s"
        time.sleep(0.5)
    return "THE SPECTATOR WAS NEVER DROPPED"


def trickle(target: Target) -> str:
    room_for_sockets(None)
    scripts = {
        target.port: hello("Trickler") + line("ping") * 10_000,
        target.web_port: b"GET / HTTP/1.1\r\nCookie: " + b"x" * 10_000,
    }
    ports = list(scripts) * (TRICKLERS // 2)
    peers = [(connect(port), scripts[port]) for port in ports]
    for at, _ in enumerate(target.rounds()):
        for peer, script in peers:
            with suppress(ConnectionError):
                peer.send(script[at : at + 1])
        time.sleep(0.1)
    for peer, _ in peers:
        peer.close()
    return f"{TRICKLERS:,} clients on both ports, a byte each every 0.1 s"


def clock(target: Target) -> str:
    """Two players sit on a turn, and a stranger has yet to say hello."""
    players, stranger = _seat_two(target), connect(target.port)
    marks = []
    for offset in ("+0", "-3600", "+3600", "+0"):
        (target.folder / "next").write_text(offset)
        (target.folder / "next").replace(target.folder / "clock")
        time.sleep(max(3, target.seconds / 4))
        marks.append(Player(target.port, "Mark"))
        marks[-1].until("welcome")
    stranger.sendall(hello("Stranger"))
    welcomed = b"welcome" in stranger.recv(4096)
    stamps = re.findall(r'^(\S+) .*player\.connected .*"Mark"', target.log, re.MULTILINE)
    times = [datetime.fromisoformat(stamp).timestamp() for stamp in stamps]
    steps = ", ".join(f"{round((after - before) / 3600):+}" for before, after in pairwise(times))
    lost = len(re.findall("timed_out|disconnected|stand_in", target.log)) + (not welcomed)
    for player in (*players, *marks):
        player.close()
    return f"the log's time moved by {steps} hours; {lost} timed out"


def matches(target: Target, count: int = MATCHES) -> str:
    with ThreadPoolExecutor(TABLES) as tables:
        played = sum(tables.map(_play, [target] * count))
    return f"{played:,} of tic-tac-toe, each with new connections and a new room"


def warm_up(target: Target, case: str) -> None:
    """Caches that fill once are no leak."""
    if case == "matches":
        matches(target, MATCHES // 10)


def _seat_two(target: Target) -> tuple[Player, Player]:
    host, guest = Player(target.port, "Host"), Player(target.port, "Guest")
    host.send("create", game="tictactoe")
    guest.send("join", room=host.until("room")["room"])
    host.send("ready")
    guest.send("ready")
    return host, guest


def _play(target: Target) -> bool:
    players = _seat_two(target)
    # Whoever starts takes the top row.
    for row, col in [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)]:
        for player, state in [(player, player.until("state")) for player in players]:
            if state["ask"] is not None:
                player.send("act", ask=state["ask"], action={"row": row, "col": col})
    for player in players:
        player.until("over")
        player.send("leave")
        player.until("rooms")
        player.close()
    return True


def _flood(target: Target, greeting: bytes, block: bytes, port: int = 0) -> str:
    """Flooders read what they are sent, so as to last, and come back when they are dropped."""
    selector, sent, made = selectors.DefaultSelector(), 0, 0
    for _ in target.rounds():
        while len(selector.get_map()) < FLOODERS:
            peer = connect(port or target.port)
            peer.sendall(greeting)
            peer.setblocking(False)
            selector.register(peer, selectors.EVENT_READ | selectors.EVENT_WRITE, (peer, [0]))
            made += 1
        for key, events in selector.select(0.1):
            peer, at = key.data
            try:
                if events & selectors.EVENT_READ:
                    peer.recv(1 << 16)
                if events & selectors.EVENT_WRITE:
                    sent += (size := peer.send(block[at[0] :]))
                    at[0] = (at[0] + size) % len(block)
            except BlockingIOError:
                pass
            except OSError:
                selector.unregister(peer)
                peer.close()
    for key in selector.get_map().values():
        key.data[0].close()
    return f"{sent / 2**20:,.0f} MB offered on {made:,} connections, {FLOODERS} at a time"


_CASES = (
    calm,
    idle,
    messages,
    junk,
    blanks,
    endless,
    pages,
    connections,
    datagrams,
    deaf,
    trickle,
    clock,
)
TROUBLES: dict[str, Callable[[Target], str]] = {case.__name__: case for case in (*_CASES, matches)}
