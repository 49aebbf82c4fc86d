"""Hooks that never return, in a real daemon."""

import sys
from textwrap import dedent

from tests.e2e.harness import Daemon, Process, ProcessCase, Socket, scratch

GAME = """
    import itertools
    from attrs import define, frozen
    from twistedgames.api import Ask, Game, NoOptions

    @frozen
    class Move:
        in_c: bool = False

    @define
    class Rules:
        def pending(self):
            return Ask((0,))

        def check(self, seat, action):
            pass

        def step(self, actions):
            if actions[0].in_c:
                sum(itertools.repeat(0))
            while True:
                try:
                    pass
                except Exception:
                    pass

        def view(self, seat):
            return Move()

    game = Game(
        name="endless", version=1, title="Endless", seats=range(1, 2), options=NoOptions,
        action=Move, view=Move, start=lambda *_: Rules(), bots={"easy": lambda *_: Move()},
    )
"""
WAIT_FOR_TEXT = """
import pathlib, sys, time
while "in step" not in pathlib.Path(sys.argv[1]).read_text():
    time.sleep(0.1)
"""


class HungGameTests(ProcessCase):
    def setUp(self):
        super().setUp()
        self.folder = scratch(self)
        (self.folder / "endless.py").write_text(dedent(GAME))
        (self.folder / "games.toml").write_text("[limits]\nhook-seconds = 1\n")

    def start(self):
        flags = ["--game-file", self.folder / "endless.py", "--config", self.folder / "games.toml"]
        return Daemon(self, *flags, state_dir=self.folder / "state")

    def hang(self, daemon, **move):
        ada = Socket(self, daemon.port)
        key = ada.hello("Ada")["key"]
        ada.send("quick", game="endless")
        while ada.receive()["type"] != "state":
            pass
        ada.send("act", ask=1, action=move)
        return ada, key

    def test_a_loop_closes_its_room_and_the_log_has_its_line(self):
        daemon = self.start()
        ada, _ = self.hang(daemon)
        error = ada.receive()
        self.assertEqual(error["code"], "game_failed")
        self.assertIn("took over 1 s", error["message"])
        daemon.wait_for(r'(?s)game\.failed game=endless.*endless\.py", line 2\d, in step')
        self.assertEqual(Socket(self, daemon.port).hello("Bo")["type"], "welcome")

    def test_one_that_cannot_be_interrupted_is_not_resumed(self):
        daemon = self.start()
        _, key = self.hang(daemon, in_c=True)
        stack = self.folder / "state/stuck-stack.txt"
        Process(self, [sys.executable, "-c", WAIT_FOR_TEXT, stack]).wait()
        daemon.kill()
        again = self.start()
        self.assertRegex(again.output, r"game\.hung room=\w+ where=.*endless\.py.*line 20")
        self.assertIsNone(Socket(self, again.port).hello("Ada", key=key)["room"])
