"""The daemon and the pygame client on Windows Python. `make test-windows` runs this under Wine."""

import ctypes
import json
import socket
import sys
from contextlib import closing
from threading import Event, Thread

from tests.e2e.harness import Daemon, Process, ProcessCase, Socket, scratch
from tests.e2e.test_pygame import PLAY
from tests.e2e.test_recovery import Player, mark, start_match


def play_to_the_end(player):
    """Take the first free square of tic-tac-toe at each turn, and return the results."""
    while (message := player.receive())["type"] != "over":
        assert message["type"] != "error", message
        if message["type"] == "state" and message["ask"] is not None:
            squares = [square for row in message["view"]["board"] for square in row]
            row, col = divmod(squares.index(None), 3)
            player.send("act", ask=message["ask"], action={"row": row, "col": col})
    return message["results"]


class Window(Process):
    """The pygame client on the system's own video driver."""

    def __init__(self, test, *flags):
        command = [sys.executable, "-c", PLAY, "--data-dir", scratch(test), *flags]
        super().__init__(test, command, env={"SDL_AUDIODRIVER": "dummy"})

    def press(self, keys):
        print(keys, file=self.process.stdin, flush=True)


class WindowsTests(ProcessCase):
    def setUp(self):
        self.assertEqual(sys.platform, "win32")
        # Wine starts its desktop for the first process that needs one, and holds that one's output.
        ctypes.windll.user32.GetDesktopWindow()

    def test_a_bot_plays_admin_answers_and_the_daemon_stops_cleanly(self):
        daemon = Daemon(self, "--web-port=0")
        ada = Player(self, daemon, "Ada")
        ada.send("create", game="tictactoe")
        ada.send("add_bot", level="hard")
        ada.send("ready")
        self.assertEqual([result["rank"] for result in play_to_the_end(ada)], [2, 1])
        status, output = self.run_cli("admin", "--state-dir", daemon.state_dir, "players", "--json")
        self.assertEqual((status, [each["name"] for each in json.loads(output)]), (0, ["Ada"]))
        self.assertEqual(daemon.stop(), 0, daemon.output)
        ada.until("error", code="shutdown")
        self.assertIn("daemon.stopped", daemon.output)
        self.assertNotRegex(daemon.output, "Traceback|#error")

    def test_matches_outlive_a_kill(self):
        daemon = Daemon(self)
        noughts, _ = start_match(self, daemon, "tictactoe")
        mark(noughts, [(0, 0), (1, 0)])
        noughts[0].until("state", step=2)
        (cy, _), _ = start_match(self, daemon, "pong", ("Cy", "Di"), points=99)
        while (seen := cy.until("state")["step"]) < 120:
            pass
        daemon.kill()

        daemon = Daemon(self, state_dir=daemon.state_dir)
        cy, *noughts = (Player(self, daemon, each.name, each.key) for each in (cy, *noughts))
        self.assertGreaterEqual(cy.until("state")["step"], seen - 60)
        mark(noughts, [(0, 1), (1, 1), (0, 2)], 2)
        self.assertEqual([each["rank"] for each in noughts[0].until("over")["results"]], [1, 2])

    def test_a_taken_port_is_named_with_the_cause(self):
        with closing(socket.create_server(("127.0.0.1", 0))) as taken:
            port = taken.getsockname()[1]
            daemon = Daemon(self, "--port", port, ready=False)
            self.assertEqual(daemon.wait(), 1)
        self.assertRegex(daemon.output, rf"{port}.*: (?!Unknown error)\w")

    def test_the_pygame_client_hosts_and_plays(self):
        flags = ["--host", "--server=127.0.0.1", "--port=0", "--name=Ada"]
        ada = Window(self, "tictactoe", *flags)
        bo = Socket(self, int(ada.wait_for(r"daemon\.ready .* port=(\d+)")[1]))
        bo.hello("Bo")
        ada.wait_for(r"room\.created")
        bo.send("quick", game="tictactoe")
        ended = Event()

        def try_every_square():
            while not ended.wait(0.3):
                ada.press("1 2 3 4 5 6 7 8 9")

        (keyboard := Thread(target=try_every_square)).start()
        try:
            results = play_to_the_end(bo)
        finally:
            ended.set()
            keyboard.join()
        self.assertEqual([each["name"] for each in results], ["Ada", "Bo"])
        self.assertNotRegex(ada.output, r"turn\.timed_out|stand_in")
        # It asks before it stops a server that has had guests.
        ada.press("close TAB RETURN")
        bo.until("error", code="shutdown")
        self.assertEqual(ada.wait(), 0, ada.output)
        self.assertIn("daemon.stopped", ada.output)
        self.assertNotIn("Traceback", ada.output)
