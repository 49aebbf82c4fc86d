"""Memory, idle CPU, and how costs grow with the crowd. Needs Linux and two idle cores.

python -m benchmarks.footprint [--rounds 3]
"""

import json
import socket
import time
from argparse import ArgumentParser
from collections.abc import Callable
from select import select
from statistics import median
from typing import Any

from benchmarks import pinned
from tests.processes import Daemon
from twistedgames.bench.load import Load, Plan
from twistedgames.wire.address import Address


class Player:
    def __init__(self, port: int) -> None:
        self._socket = socket.create_connection(("127.0.0.1", port))
        self._lines = self._socket.makefile("rb")
        self.send("hello", protocol=1, name="Idle")

    def send(self, type: str, **fields: object) -> None:
        self._socket.sendall(json.dumps({"type": type, **fields}).encode() + b"\n")

    def until(self, type: str) -> None:
        while json.loads(self._lines.readline())["type"] != type:
            pass

    def unread(self) -> int:
        """The bytes that wait in the socket."""
        readable, _, _ = select([self._socket], [], [], 0)
        return len(self._socket.recv(2**20, socket.MSG_PEEK)) if readable else 0


def crowd(server: Daemon, size: int, *, listing: bool = False) -> list[Player]:
    players: list[Player] = []
    while len(players) < size:
        batch = [Player(server.port) for _ in range(min(20, size - len(players)))]
        for player in batch:
            player.until("welcome")
            if listing:
                player.send("list")
                player.until("rooms")
        players += batch
    return players


def playing(server: Daemon, rooms: int, game: str = "pong", **more: Any) -> Load:
    address = Address("127.0.0.1", server.port)
    plan = Plan(server=address, rooms=rooms, seconds=5, transport="udp", game=game, **more)
    load = Load(plan, lambda progress: None)
    if load.fill() < rooms:
        raise SystemExit(f"Not every room started: {load.refusals}")
    load.warm_up()
    return load


def idle_player_kb() -> float:
    with pinned.twistedgames() as server:
        players = crowd(server, 500)
        before = pinned.resident_bytes(server)
        players += crowd(server, 5000)
        return (pinned.resident_bytes(server) - before) / 5000 / 1000


def idle_cpu_percent() -> float:
    with pinned.twistedgames() as server:
        players = crowd(server, 1000, listing=True)
        time.sleep(2)
        cpu = pinned.cpu_seconds(server)
        time.sleep(10)
        used = pinned.cpu_seconds(server) - cpu
        players.clear()
        return used / 10 * 100


def room_kb(game: str, few: int, many: int) -> float:
    """The difference between two sizes leaves out what the first match loads."""
    sizes = {}
    for rooms in (few, many):
        with pinned.twistedgames() as server:
            load = playing(server, rooms, game)
            load.measure()
            sizes[rooms] = pinned.resident_bytes(server)
            load.close()
    return (sizes[many] - sizes[few]) / (many - few) / 1000


def room_us(rooms: int, game: str = "pong", **more: Any) -> float:
    with pinned.twistedgames() as server:
        load = playing(server, rooms, game, **more)
        cpu = pinned.cpu_seconds(server)
        seconds = load.measure().seconds
        used = pinned.cpu_seconds(server) - cpu
        load.close()
    return used / seconds / rooms * 1e6


def ten_times_the_pellets() -> float:
    """The arena is ten times as large too, so the new ones are out of sight."""
    return room_us(2, "arena", options={"pellets": 10_000, "size": 12_650}) / room_us(2, "arena")


def lobby_action_us(players: int) -> float:
    """Creating and leaving a public room, 100 times a second, while everyone reads the list."""
    with pinned.twistedgames() as server:
        actor, *readers = crowd(server, players, listing=True)
        cpu, began = pinned.cpu_seconds(server), time.monotonic()
        for number in range(500):
            actor.send("leave" if number % 2 else "create", game="pong")
            actor.until("rooms" if number % 2 else "room")
            time.sleep(max(0, began + number / 100 - time.monotonic()))
        used = pinned.cpu_seconds(server) - cpu
        readers.clear()
        return used / 500 * 1e6


CASES: dict[str, Callable[[], float]] = {
    "KB an idle player": idle_player_kb,
    "KB a pong room with its players": lambda: room_kb("pong", 50, 450),
    "KB an arena room with its players": lambda: room_kb("arena", 1, 4),
    "% CPU with 1,000 idle players": idle_cpu_percent,
    "µs a room-second at 45 rooms": lambda: room_us(45),
    "µs a room-second at 450 rooms": lambda: room_us(450),
    "µs a lobby action at 500 players": lambda: lobby_action_us(500),
    "µs a lobby action at 5,000 players": lambda: lobby_action_us(5000),
    "µs a shooter room-second, 4 seats, 100 rooms": lambda: room_us(100, "shooter"),
    "times the CPU for an arena with ten times the pellets": ten_times_the_pellets,
    "µs a pong room-second, 100 spectators, 10 rooms": lambda: room_us(10, spectators=100),
}


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--rounds", type=int, default=3)
    parser.add_argument("--only", default="", metavar="TEXT", help="the cases whose name has this")
    options = parser.parse_args()
    pinned.take_load_core()
    for name, case in CASES.items():
        if options.only in name:
            values = [case() for _ in range(options.rounds)]
            print(
                f"{median(values):9.2f} ({min(values):.2f} to {max(values):.2f})  {name}",
                flush=True,
            )


if __name__ == "__main__":
    main()
