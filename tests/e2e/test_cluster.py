"""Real daemons on a real PostgreSQL."""

import json
import re
import signal
import sqlite3
import time
from contextlib import closing

from playwright.sync_api import expect

from tests import postgres
from tests.e2e.chromium import BrowserCase, known, press
from tests.e2e.harness import PATIENCE, Daemon, ProcessCase, Socket
from tests.e2e.test_recovery import Player, mark, start_match
from twistedgames.storage.sqlite import FILE_NAME


def start_nodes(test, url, count, *flags):
    """All at once, so that they race to make the tables."""
    nodes = [Daemon(test, "--database", url, *flags, ready=False) for _ in range(count)]
    ports = [node.port for node in nodes]
    deadline = time.monotonic() + PATIENCE
    for port in ports:
        while len(Socket(test, port).hello("Guest", guest=True)["nodes"]) < count:
            assert time.monotonic() < deadline, "the nodes did not find each other"
            time.sleep(0.1)
    return nodes


def come_back(test, ports, player):
    """Say hello at the first node, and follow redirects to those that are alive."""
    port, deadline = ports[0], time.monotonic() + PATIENCE
    while time.monotonic() < deadline:
        socket = Socket(test, port)
        socket.name, socket.key = player.name, player.key
        socket.send("hello", protocol=1, name=player.name, key=player.key)
        if (answer := socket.receive())["type"] == "welcome":
            return socket
        test.assertEqual(answer["type"], "redirect", answer)
        port = answer["port"] if answer["port"] in ports else ports[0]
        time.sleep(0.1)
    raise AssertionError("the redirects do not end")


class ClusterTests(ProcessCase):
    def test_a_match_outlives_a_freeze_a_drain_and_a_kill(self):
        a, b, c = nodes = start_nodes(self, postgres.shared().new_database(), 3)
        players, code = start_match(self, a, "tictactoe")
        mark(players, [(0, 0)])
        players[1].until("state", step=1)
        a.process.send_signal(signal.SIGSTOP)
        stale = players[1]
        stale.send("act", ask=2, action={"row": 2, "col": 2})
        players = [come_back(self, [b.port, c.port], player) for player in players]
        mark(players, [(1, 0)], 1)
        a.process.send_signal(signal.SIGCONT)
        heard = [message["type"] for message in iter(stale.receive, None)]
        self.assertEqual([kind for kind in heard if kind != "notice"], ["redirect"])

        owner = self.owner(nodes, players)
        status, output = self.run_cli("admin", "--state-dir", a.state_dir, "rooms", "--json")
        self.assertEqual([room["room"] for room in json.loads(output)], [code])
        status, _ = self.run_cli("admin", "--state-dir", owner.state_dir, "drain", "--wait")
        self.assertEqual(status, 0)
        owner.stop()
        owner.wait_for(r"(?s)room\.handed_over.*daemon\.stopped")
        left = [node for node in nodes if node is not owner]
        ports = [players[0].until("redirect")["port"], *(node.port for node in left)]
        players = [come_back(self, ports, player) for player in players]
        mark(players, [(0, 1), (1, 1)], 2)
        players[0].until("state", step=4)

        (owner := self.owner(left, players)).kill()
        [last] = [node for node in left if node is not owner]
        players = [come_back(self, [last.port], player) for player in players]
        mark(players, [(0, 2)], 4)
        self.assertEqual([each["rank"] for each in players[1].until("over")["results"]], [1, 2])
        self.assertNotIn("Traceback", "".join(node.output for node in nodes))

    def owner(self, nodes, players):
        return next(node for node in nodes if node.port == players[0].socket.getpeername()[1])

    def test_play_resumes_after_a_restart_of_the_database(self):
        server = postgres.shared()
        url = server.new_database().replace("games@", "games:s3cret@")
        [node] = start_nodes(self, url, 1)
        (ada, bo), _ = start_match(self, node, "tictactoe")
        bo.until("state")
        server.stop()
        try:
            mark([ada, bo], [(1, 1)])
            self.assertIn("cannot save", bo.receive()["text"])
            node.wait_for("cluster.unreachable")
        finally:
            server.start()
        bo.until("state", step=1)
        self.assertNotIn("s3cret", node.output)

    def test_a_sqlite_state_is_copied_whole_and_played_on(self):
        old, url = Daemon(self), postgres.shared().new_database()
        finished, _ = start_match(self, old, "tictactoe", ("Cy", "Di"))
        mark(finished, [(0, 0), (1, 0), (0, 1), (1, 1), (0, 2)])
        finished[0].until("over")
        players, _ = start_match(self, old, "tictactoe")
        mark(players, [(0, 0)])
        players[1].until("state", step=1)
        Player(self, old, "Pruned")
        copy = ("copy", "--state-dir", old.state_dir, "--database", url)
        self.assertIn("another daemon", self.run_cli(*copy)[1])
        old.stop()
        with closing(sqlite3.connect(old.state_dir / FILE_NAME)) as database, database:
            database.execute("DELETE FROM players WHERE name = 'Pruned'")
        status, output = self.run_cli(*copy)
        self.assertEqual((status, "2 matches" in output), (0, True), output)
        status, output = self.run_cli(*copy)
        self.assertEqual((status, output.count("\n"), "not empty" in output), (1, 1, True), output)

        [node] = start_nodes(self, url, 1)
        players = [come_back(self, [node.port], player) for player in players]
        mark(players, [(1, 0), (0, 1), (1, 1), (0, 2)], 1)
        players[0].until("over")
        players[0].send("history")
        self.assertEqual([each["match"] for each in players[0].until("history")["matches"]], [2, 1])
        self.assertEqual(Socket(self, node.port).hello("New")["player"], "6")


class BrowserTests(BrowserCase):
    def test_a_page_follows_a_redirect_and_outlives_the_node_that_it_was_sent_to(self):
        a, b = start_nodes(self, postgres.shared().new_database(), 2, "--web-port", "0")
        bo = Player(self, b, "Bo")
        bo.send("create", game="tictactoe")
        code = bo.until("room")["room"]
        page = re.search(r' web="(.*?)"', a.ready_line)[1]
        ada = self.visit("Ada", url=f"{page}#{code}")
        press(ada, "Ready")
        bo.send("ready")
        mark([bo], [(0, 0)])
        expect(ada.locator(".square.open")).to_have_count(8)
        self.assertIn("player.redirected", a.output)
        b.process.send_signal(signal.SIGSTOP)
        bo = come_back(self, [a.port], bo)
        a.wait_for(r'(?s)match\.recovered.*player\.connected [^\n]*name="Ada"')
        while known(ada, "client.status") != "online":
            ada.wait_for_timeout(50)
        ada.locator(".square").nth(4).click()
        bo.until("state", step=2)
        self.assertEqual(known(ada, "client.room.room"), code)
