"""A real daemon on a real database, killed, starved and misled."""

import os
import sqlite3
import sys
from contextlib import closing
from unittest import skipIf, skipUnless

from tests.e2e.harness import TWISTD, Daemon, Process, ProcessCase, Socket, scratch
from twistedgames import replay_file
from twistedgames.catalog import Catalog
from twistedgames.storage.sqlite import FILE_NAME


class Player(Socket):
    def __init__(self, test, daemon, name, key=None):
        super().__init__(test, daemon.port)
        self.name = name
        self.key = self.hello(name, key=key)["key"]


def start_match(test, daemon, game, names=("Ada", "Bo"), **options):
    """The players, who have not read their first state, and the room's code."""
    host, *guests = players = [Player(test, daemon, name) for name in names]
    host.send("create", game=game, options=options)
    code = host.until("room")["room"]
    for guest in guests:
        guest.send("join", room=code)
        guest.until("room")
    for player in players:
        player.send("ready")
    return players, code


def mark(players, cells, first_step=0):
    for step, (row, col) in enumerate(cells, first_step):
        players[step % 2].until("state", step=step)
        players[step % 2].send("act", ask=step + 1, action={"row": row, "col": col})


class RecoveryTests(ProcessCase):
    def back(self, daemon, players):
        return [Player(self, daemon, player.name, player.key) for player in players]

    def test_matches_outlive_a_kill_and_end_up_on_record(self):
        daemon = Daemon(self)
        noughts, _ = start_match(self, daemon, "tictactoe")
        mark(noughts, [(0, 0), (1, 0)])
        (cy, di), code = start_match(self, daemon, "nimmt", ("Cy", "Di"))
        hand = cy.until("state")["view"]["hand"]
        cy.send("act", ask=1, action={"card": hand[0]})
        di.until("answered")
        pong, _ = start_match(self, daemon, "pong", ("Ed", "Flo"))
        while (seen := pong[0].until("state")["step"]) < 90:
            pass
        daemon.kill()

        daemon = Daemon(self, state_dir=daemon.state_dir)
        [cy], [ed] = self.back(daemon, [cy]), self.back(daemon, pong[:1])
        self.assertEqual(cy.until("room")["room"], code)
        state = cy.until("state")
        self.assertEqual((state["view"]["hand"], state["answer"]["card"]), (hand, hand[0]))
        self.assertEqual(ed.until("room")["phase"], "paused")
        self.assertGreaterEqual(ed.until("state")["step"], seen - 60)
        noughts = self.back(daemon, noughts)
        mark(noughts, [(0, 1), (1, 1), (0, 2)], 2)
        number = noughts[0].until("over")["match"]

        server, saved = ("--server", daemon.address), scratch(self) / "saved"
        self.assertRegex(self.run_cli("history", *server)[1], r"tictactoe .* 1\. Ada")
        self.assertRegex(self.run_cli("leaderboard", "tictactoe", *server)[1], r"1  Ada +\d+ +1")
        self.assertEqual(self.run_cli("replay", number, "--output", saved, *server)[0], 0)
        self.assertEqual(replay_file.load(saved, Catalog.installed()).names, ["Ada", "Bo"])
        status, complaint = self.run_cli("history", number + 1, *server)
        self.assertEqual((status, complaint.count("\n")), (1, 1), complaint)
        daemon.stop()
        self.assertNotIn("Traceback", daemon.output)
        path = daemon.state_dir / FILE_NAME
        self.assertNotIn(cy.key.encode(), path.read_bytes())
        with closing(sqlite3.connect(path)) as database:
            self.assertEqual(database.execute("SELECT count(*) FROM players").fetchall(), [(6,)])

    @skipUnless(sys.platform == "linux", "only Linux can change another process's limits")
    def test_no_move_is_announced_while_the_files_cannot_grow(self):
        import resource

        daemon = Daemon(self)
        (ada, bo), _ = start_match(self, daemon, "tictactoe")
        bo.until("state")
        limits = resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE)
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, (1, limits[1]))
        mark([ada, bo], [(1, 1)])
        self.assertIn("cannot save", bo.receive()["text"])
        daemon.wait_for(r"store\.failed .*cause=")
        bo.send("ping")
        self.assertEqual(bo.receive()["type"], "pong")
        resource.prlimit(daemon.process.pid, resource.RLIMIT_FSIZE, limits)
        bo.until("state", step=1)
        daemon.kill()
        [bo] = self.back(Daemon(self, state_dir=daemon.state_dir), [bo])
        self.assertEqual(bo.until("state")["step"], 1)


@skipIf(os.name == "nt", "twistd does not fork on Windows")
class RefusalTests(ProcessCase):
    """As a background daemon, whose log nobody is reading yet."""

    def assertRefused(self, state_dir, saying):
        flags = ["--interface", "127.0.0.1", "--port", "0", "--state-dir", str(state_dir)]
        flags += ["--web-port", "off", "--discovery-port", "off", "--until-stdin-closes"]
        twistd = Process(self, [*TWISTD, "twistedgames", *flags])
        self.assertEqual((twistd.wait(), len(twistd.lines)), (1, 1), twistd.output)
        self.assertIn(saying, twistd.output)

    def test_a_second_daemon(self):
        first = Daemon(self)
        self.assertRefused(first.state_dir, "another daemon is using it")
        Player(self, first, "Ada")

    def test_a_corrupt_database(self):
        path = scratch(self) / FILE_NAME
        path.write_bytes(b"junk" * 1000)
        self.assertRefused(path.parent, "damaged")
        self.assertEqual((list(path.parent.iterdir()), path.read_bytes()), ([path], b"junk" * 1000))
