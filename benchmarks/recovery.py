"""How long a real daemon takes to bring back many pong matches.

    python -m benchmarks.recovery [--matches 200] [--minutes 4] [--runs 5]

The matches are played here, faster than real time, by players who move a mouse 30 times a second,
and saved as the daemon saves them. Each run is timed from the start of the process until every
player has said hello and been shown their match at the step that was saved. It ends in kill -9.
"""

import json
import os
import socket
import tempfile
import time
from argparse import ArgumentParser
from contextlib import ExitStack
from pathlib import Path
from random import Random

from sqlalchemy import Connection

from tests.processes import Daemon
from twistedgames.api import STEPS_PER_SECOND
from twistedgames.engine import journal
from twistedgames.engine.match import Match
from twistedgames.games import pong
from twistedgames.server.ports.store import NewMatch, SavedPage, SavedRoom, SavedSeat
from twistedgames.server.room.match.recorder import CHECKPOINT_STEPS
from twistedgames.storage.sqlite import FILE_NAME, SqliteDatabase
from twistedgames.storage.statements import identities, live
from twistedgames.wire.recognition import hash_key


def save_match(db: Connection, code: str, steps: int) -> dict[str, int]:
    """Returns the step at which each player's key should find the match."""
    random, keys = Random(code), [f"{code}-{seat}" for seat in (0, 1)]
    seats = [
        SavedSeat(
            key, identities.add_player(db, hash_key(key), key, time.time()), None, False, True
        )
        for key in keys
    ]
    room = SavedRoom(code, "pong", {"points": 99}, False, False, seats)
    new = NewMatch(pong.game.version, False, random.randbytes(16))
    live.claim_room(db, room)
    number = live.open_match(db, room, new, time.time())
    match = Match(pong.game, 2, pong.game.options(**room.options), new.seed)
    rows: list[tuple[int, SavedPage]] = []
    while match.step < steps:
        for _ in range(STEPS_PER_SECOND // 4):
            ball = match.view(None).ball[0]
            for seat in (0, 1):
                match.hold(seat, pong.Steer(min(750, max(50, ball + random.randint(-30, 30)))))
            match.tick()
            match.tick()
        checkpoint = None if match.step % CHECKPOINT_STEPS else journal.checkpoint(match)
        page = journal.write_page(match, match.step / STEPS_PER_SECOND, [])
        rows.append((number, SavedPage(len(rows), page, checkpoint)))
    live.add_pages(db, rows)
    return dict.fromkeys(keys, match.step)


def come_back(port: int, expected: dict[str, int], connections: ExitStack) -> None:
    streams = {}
    for key in expected:
        connection = connections.enter_context(socket.create_connection(("127.0.0.1", port), 30))
        hello = {"type": "hello", "protocol": 1, "name": key, "key": key}
        connection.sendall(json.dumps(hello).encode() + b"\n")
        streams[key] = connections.enter_context(connection.makefile("rb"))
    for key, stream in streams.items():
        state = next(message for message in map(json.loads, stream) if message["type"] == "state")
        if state["step"] != expected[key]:
            raise SystemExit(f"{key} is at step {state['step']}, not {expected[key]}")


def main() -> None:
    parser = ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--minutes", type=float, default=4, help="the mean age of a match")
    parser.add_argument("--runs", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        state_dir, ages = Path(folder), Random(0)
        database = SqliteDatabase(state_dir / FILE_NAME)
        database.open()
        expected: dict[str, int] = {}
        for index in range(options.matches):
            steps = int(options.minutes * 60 * STEPS_PER_SECOND * ages.uniform(0.75, 1.25))
            with database.transaction(writes=True) as db:
                expected |= save_match(db, f"R{index}", steps)
        database.close()
        print(f"{options.matches} matches in {database.path.stat().st_size / 1e6:.0f} MB")
        for _ in range(options.runs):
            began = time.monotonic()
            with ExitStack() as connections, Daemon(state_dir=state_dir) as daemon:
                port, ready = daemon.port, time.monotonic() - began
                come_back(port, expected, connections)
                back = time.monotonic() - began
            load = f", load {os.getloadavg()[0]:.1f}" if hasattr(os, "getloadavg") else ""
            print(f"ready after {ready:.2f} s, every player back after {back:.2f} s{load}")


if __name__ == "__main__":
    main()
