"""The real pygame client, as a process, with SDL's dummy drivers in place of a screen."""

import sys
import threading

from tests.e2e.harness import Daemon, Process, ProcessCase, Socket, scratch

# A thread turns each line of input into a key press, which is all that a real keyboard would do.
PLAY = """
import sys, threading
import pygame
from twistedgames_clients.main import main

def keyboard():
    for line in sys.stdin:
        for word in line.split():
            if word == "close":
                pygame.event.post(pygame.event.Event(pygame.QUIT))
                continue
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                pygame.event.post(pygame.event.Event(kind, key=getattr(pygame, "K_" + word), mod=0))
        if line.startswith("close"):
            return

if "--replay" not in sys.argv:
    threading.Thread(target=keyboard, daemon=True).start()
main()
"""


class Window(Process):
    def __init__(self, test, *flags):
        command = [sys.executable, "-c", PLAY, "--data-dir", str(scratch(test)), *map(str, flags)]
        super().__init__(
            test, command, env={"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
        )

    def press(self, key):
        self.process.stdin.write(f"{key}\n")
        self.process.stdin.flush()


class PygameTests(ProcessCase):
    def test_it_plays_a_match_through_a_real_daemon(self):
        daemon = Daemon(self)
        bo = Socket(self, daemon.port)
        bo.hello("Bo")
        bo.send("quick", game="tictactoe")
        bo.until("room")
        ada = Window(self, "tictactoe", "--server", daemon.address, "--name", "Ada")
        state = bo.until("state")
        for (row, col), key in zip(((0, 0), (0, 1), (2, 2)), "456", strict=True):
            bo.send("act", ask=state["ask"], action={"row": row, "col": col})
            bo.until("state")
            state = self.move(ada, key, bo)
        self.assertEqual(state["view"]["board"][1], [1, 1, 1])
        self.assertEqual([result["rank"] for result in bo.until("over")["results"]], [2, 1])
        ada.press("close")
        self.assertEqual(ada.wait(), 0, ada.output)
        self.assertNotIn("Traceback", ada.output)

    def move(self, window, key, opponent):
        """Press until it is played: the window may not have heard yet that it is its turn."""
        played = threading.Event()

        def keep_pressing():
            while not played.wait(0.2):
                window.press(key)

        presser = threading.Thread(target=keep_pressing)
        presser.start()
        try:
            return opponent.until("state")
        finally:
            played.set()
            presser.join()

    def test_it_hosts_for_as_long_as_the_window_is_open(self):
        ada = Window(self, "pong", "--host", "--server", "127.0.0.1", "--port", 0, "--name", "Ada")
        port = int(ada.wait_for(r"daemon\.ready .* port=(\d+)")[1])
        bo = Socket(self, port)
        self.assertEqual(bo.hello("Bo")["server"], "Ada's server")
        bo.send("quick", game="pong")
        seats = bo.until("room", phase="playing")["seats"]
        self.assertEqual({seat["name"] for seat in seats}, {"Ada", "Bo"})
        ada.wait_for(r"twistedgames admin --state-dir \S+player-1-server status")
        ada.wait_for(r"match\.started")
        ada.press("close TAB RETURN")
        bo.until("error", code="shutdown")
        self.assertEqual(ada.wait(), 0, ada.output)
        self.assertIn("daemon.stopped", ada.output)

    def test_a_bad_replay_gets_one_clear_line(self):
        path = scratch(self) / "holiday.jpg"
        path.write_bytes(b"\xff\xd8 not a replay")
        window = Window(self, "--replay", path)
        self.assertEqual(window.wait(), 1)
        self.assertEqual(
            window.lines[-1], f"twistedgames-play: {path}: not a twistedgames replay\n"
        )
        self.assertNotIn("Traceback", window.output)
