"""What earlier releases stored must still open.

To add a fixture from the code as it is now:  python -m tests.e2e.test_stored_formats NAME
"""

import gzip
import json
import sys
import unittest
from base64 import b64decode
from pathlib import Path

from tests.e2e.harness import Daemon, ProcessCase, scratch
from tests.e2e.test_recovery import Player, mark, start_match
from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.server.room.match.recorder import CHECKPOINT_STEPS
from twistedgames.storage.sqlite import FILE_NAME

FIXTURES = Path(__file__).resolve().parents[1] / "storage" / "fixtures"
QUESTIONS = [
    ("history", {"mine": True}),
    ("leaderboard", {"game": "tictactoe"}),
    ("story", {"match": 1}),
]


def observe(test, daemon, players):
    """What each player is told on coming back, and the first player of the records."""
    told = []
    for name, key in players:
        player = Player(test, daemon, name, key)
        room = player.until("room")
        told.append({field: room[field] for field in ("room", "game", "options", "seat", "stats")})
        if room["phase"] in ("playing", "paused"):
            state = player.until("state")
            told.append({field: state.get(field) for field in ("step", "view", "ask", "answer")})
        for kind, fields in QUESTIONS * (name == players[0][0]):
            player.send(kind, **fields)
            told.append(player.until(kind))
    return told


def only_like(now, then):
    """`now`, less the fields that messages have gained since."""
    if isinstance(now, dict) and isinstance(then, dict):
        return {key: only_like(now[key], then[key]) for key in then if key in now}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(only_like, now, then))
    return now


class StoredFormatTests(ProcessCase):
    def test_databases(self):
        for packed in self.fixtures("database.sqlite3.gz"):
            state_dir = scratch(self)
            (state_dir / FILE_NAME).write_bytes(gzip.decompress(packed.read_bytes()))
            then = json.loads(packed.with_name("expected.json").read_text())
            daemon = Daemon(self, state_dir=state_dir)
            self.assertNotIn("unrecoverable", daemon.output)
            now = observe(self, daemon, then["players"])
            self.assertEqual(only_like(now, then["told"]), then["told"], packed)

    def test_replays(self):
        for path in self.fixtures("*.replay"):
            recording = replay_file.load(path, Catalog.installed())
            self.assertEqual((recording.game.name, recording.names[0]), (path.stem, "Ada"))

    def fixtures(self, name):
        found = sorted(FIXTURES.glob(f"*/{name}"))
        self.assertTrue(found)
        return found


def make_fixture(test, folder):
    """A finished and rated match, a sealed card, and a real-time match past a checkpoint."""
    folder.mkdir()
    daemon = Daemon(test)
    (ada, bo), _ = start_match(test, daemon, "tictactoe")
    mark([ada, bo], [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)])
    ada.send("replay", match=ada.until("over")["match"])
    (folder / "tictactoe.replay").write_bytes(b64decode(ada.until("replay")["data"]))
    (cy, di), _ = start_match(test, daemon, "nimmt", ("Cy", "Di"), max_heads=30)
    cy.send("act", ask=1, action={"card": cy.until("state")["view"]["hand"][0]})
    di.until("answered")
    (ed, _), _ = start_match(test, daemon, "pong", ("Ed", "Flo"), points=99)
    while (step := ed.until("state")["step"]) < CHECKPOINT_STEPS + 100:
        ed.send("input", seq=step, action={"target": 50 + step * 7 % 700})
    daemon.stop()
    database = (daemon.state_dir / FILE_NAME).read_bytes()
    (folder / "database.sqlite3.gz").write_bytes(gzip.compress(database))
    players = [(player.name, player.key) for player in (ada, cy, di, ed)]
    told = observe(test, Daemon(test, state_dir=daemon.state_dir), players)
    (folder / "expected.json").write_text(json.dumps({"players": players, "told": told}) + "\n")


if __name__ == "__main__":
    case = unittest.TestCase()
    try:
        make_fixture(case, FIXTURES / sys.argv[1])
    finally:
        case.doCleanups()
