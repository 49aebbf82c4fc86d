import re
from copy import deepcopy

import pygame

from tests.clients.driver import WindowCase
from twistedgames import replay_file
from twistedgames.server.records import queries
from twistedgames.wire.replies import ReplayFile
from twistedgames.wire.requests import AddBot, AskReplay, Create, Leave, Ready
from twistedgames_clients.playback import Playback
from twistedgames_clients.screens.records import export


class RecordsTests(WindowCase):
    def setUp(self):
        super().setUp()
        self.ada, bo = self.duel("tictactoe")
        for col in range(3):
            self.ada.press(str(col + 1))
            bo.match.act({"row": 1, "col": col})
            self.ada.wait()
        self.match = self.ada.client.match.over.match
        self.ada.client.send(Leave())
        self.ada.click("Records")
        self.ada.wait(0.3)

    def test_the_leaderboard_and_the_history(self):
        self.assertRegex(self.ada.text, r"Rating 1 Ada 1 match [\d,]+ 2 Bo")
        self.assertRegex(self.ada.text, r"Won Tic-tac-toe .* Ada 1 \(\+\d+\) and Bo 0 \(-\d+\)")
        self.ada.press("right")
        self.assertIn("Arena Best score Nobody yet", self.ada.text)

    def test_an_export_comes_in_parts_and_overwrites_nothing(self):
        self.patch(export, "user_downloads_path", lambda: self.folder)
        self.patch(queries, "EXPORTED_STANDINGS", 1)
        self.ada.click("Export")
        for name in ("tictactoe.csv", "tictactoe-2.csv"):
            self.ada.click("The leaderboard of Tic-tac-toe as csv")
            self.ada.until(lambda: "Saved as" in self.ada.text)
            text = (self.folder / f"twistedgames-leaderboard-{name}").read_text()
            self.assertRegex(text, r"^rank,name,value,matches\n1,Ada,\d+,1\n2,Bo,\d+,1\n$")
        self.patch(export, "user_downloads_path", lambda: self.ada.settings.path)
        self.ada.click("Your matches as json")
        self.ada.until(lambda: "Nothing was saved" in self.ada.text)

    def test_an_identity_moves_to_another_window_once(self):
        self.ada.press("escape")
        for name in ("Change name", "Play on another device"):
            self.ada.click(name)
        me, code = self.ada.client.welcome.player, re.search(r"\w{4}-\w{4}", self.ada.text)[0]
        for name, becomes_ada in (("Cy", True), ("Dee", False)):
            window = self.online(name=name)
            for button in ("Change name", "I have a transfer code"):
                window.click(button)
            window.type(code.lower())
            window.press("return")
            window.wait(1, 3)
            if not becomes_ada:
                window.click("Go on as before")
                window.wait(1, 3)
            self.assertEqual(window.client.welcome.player == me, becomes_ada)
            self.assertEqual(window.settings.saved.name, "Ada" if becomes_ada else name)

    def test_a_story(self):
        self.ada.click(f"Story {self.match}")
        self.assertIn("Ada takes the top right square and wins", self.ada.text)

    def test_a_replay_plays_to_its_end_and_closes(self):
        self.ada.click(f"Replay {self.match}")
        self.ada.until(lambda: self.ada.screen == "ReplayScreen" and "Again" in self.ada.text)
        self.assertIn("Ada wins", self.ada.text)
        self.ada.press("escape")
        self.assertEqual(self.ada.screen, "RecordsScreen")


class ReplayTests(WindowCase):
    def record(self, game, options):
        """A match that a bot played for Bo against another, and each view that Bo was sent."""
        bo, heard, views = self.other("Bo", Create(game, options), AddBot(), Ready()), [], {}
        bo.subscribe(lambda _: bo.match and views.update({bo.match.step: deepcopy(bo.match.view)}))
        while not (bo.match and bo.match.over):
            self.world.run(1)
        bo.subscribe(heard.append)
        bo.send(AskReplay(bo.match.over.match))
        self.world.run(1)
        [part] = [event for event in heard if isinstance(event, ReplayFile)]
        return replay_file.parse(part.data, self.world.catalog), views

    def watch(self, recording):
        ada = self.open(recording=recording)
        ada.wait()
        return ada, ada.app.screens.top.playback

    def test_a_seek_in_any_direction_shows_what_the_players_saw(self):
        recording, views = self.record("pong", {"points": 5})
        playback = Playback(recording)
        steps = sorted(views)
        self.assertGreater(steps[-1], 600)
        for step in (*steps[::-37], *steps[::41], 300, 600):
            playback.seek(step)
            self.assertEqual(playback.frame(), views[step])

    def test_pause_speed_and_seeking(self):
        ada, playback = self.watch(self.record("pong", {"points": 5})[0])
        ada.wait(1, 5)
        self.assertEqual(playback.step, 60)
        ada.press("up")
        ada.wait(1, 5)
        self.assertEqual(playback.step, 180)
        ada.press("space", "right")
        ada.wait(1, 5)
        self.assertEqual(playback.step, 480)
        bar = ada.app.controls.find("position").rect
        ada.post(pygame.MOUSEBUTTONDOWN, pos=bar.center, button=pygame.BUTTON_LEFT)
        ada.post(pygame.MOUSEMOTION, pos=(bar.right + 30, 0))
        ada.wait()
        self.assertTrue(playback.ended)
        ada.press("escape")
        self.assertTrue(ada.closed)

    def test_a_seat_shows_its_own_hand(self):
        recording, views = self.record("nimmt", {"max_deals": 1})
        ada, playback = self.watch(recording)
        ada.press("space", "right")
        self.assertEqual(playback.frame().hand, ())
        ada.press("s")
        self.assertIn("As Bo", ada.text)
        self.assertEqual(playback.frame(), views[1])
