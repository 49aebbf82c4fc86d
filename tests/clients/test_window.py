"""What lies around the screens: controllers, full screen, announcements and `--watch`."""

import pygame

from tests.clients.driver import WindowCase
from tests.clients.test_tournaments import play
from twistedgames.wire.replies import Notice
from twistedgames.wire.requests import Leave, Quick
from twistedgames_clients.screens.match.players import STAGE_BOX


class WindowTests(WindowCase):
    def push(self, ada, *buttons):
        for name in buttons:
            button = getattr(pygame, f"CONTROLLER_BUTTON_{name}")
            ada.post(pygame.CONTROLLERBUTTONDOWN, button=button)
            ada.post(pygame.CONTROLLERBUTTONUP, button=button)
            ada.wait(frames=2)

    def tilt(self, ada, value):
        ada.post(pygame.CONTROLLERAXISMOTION, axis=pygame.CONTROLLER_AXIS_LEFTX, value=value)
        ada.wait()

    def test_a_controller_works_the_menus(self):
        ada = self.online()
        self.push(ada, "DPAD_LEFT", "A")
        self.assertEqual(ada.client.room.game, "tictactoe")
        self.push(ada, "B", "DPAD_RIGHT", "A")
        self.assertEqual(ada.screen, "LobbyScreen")

    def test_a_stick_steers_until_it_is_let_go(self):
        ada, _ = self.duel("pong")
        ada.until(lambda: ada.client.room.phase == "playing", pace=1)
        start = ada.view.paddles[0]
        self.tilt(ada, 30_000)
        self.tilt(ada, 14_000)
        ada.wait(0.2, 2)
        self.tilt(ada, 900)
        ada.wait(0.2, 2)
        stopped = ada.view.paddles[0]
        ada.wait(0.2, 2)
        self.assertEqual(ada.view.paddles[0], stopped)
        self.assertTrue(start + 50 < stopped < 700, stopped)

    def test_full_screen_is_remembered_and_keeps_the_windows_size(self):
        ada = self.online()
        ada.click("Full screen")
        surface = pygame.display.get_surface
        self.assertEqual(surface().get_size(), pygame.display.get_desktop_sizes()[0])
        ada.close()
        self.world.run(1)
        ada = self.online()
        self.assertEqual(surface().get_size(), pygame.display.get_desktop_sizes()[0])
        ada.press("f11")
        self.assertEqual(surface().get_size(), ada.size)

    def test_an_announcement_stays_clear_of_the_game_until_it_is_read(self):
        ada, _ = self.duel("tictactoe")
        for text in ("Pizza is here", "So is tea"):
            self.world.server.roster.find(int(ada.client.welcome.player)).send(
                Notice(text, announcement=True)
            )
        ada.wait(30)
        self.assertIn("Pizza is here Next (F2)", ada.text)
        stage = ada.tracker.scene._canvas.pixels(STAGE_BOX._replace(x=0, y=0))
        self.assertLess(ada.app.controls.find("Got it").rect.bottom, stage.top)
        ada.click("Got it")
        self.assertIn("So is tea Got it", ada.text)
        ada.press("f2")
        self.assertNotIn("Got it", ada.text)

    def test_watch_moves_on_until_a_match_is_left(self):
        ada = self.online("--watch")
        bo, cy = (self.other(name, Quick("tictactoe")) for name in ("Bo", "Cy"))
        ada.until(lambda: ada.screen == "PlayScreen", pace=1)
        di, ed = (self.other(name, Quick("tictactoe")) for name in ("Di", "Ed"))
        ada.wait(10)
        self.assertEqual(ada.client.room.room, bo.room.room)
        play(self.world, *sorted((bo, cy), key=lambda client: client.room.seat))
        ada.until(lambda: ada.client.room.room == di.room.room, within=12, pace=2)
        for client in (di, ed):
            client.send(Leave())
        ada.until(lambda: ada.client.room and ada.client.room.room == bo.room.room, pace=2)
        ada.click("Leave")
        ada.wait(20, 4)
        self.assertEqual(ada.screen, "LobbyScreen")

    def test_a_hosted_server_gets_the_password_and_lets_its_host_in(self):
        self.world.server.admission.password = "open sesame"
        ada = self.open("--name", "Ada")
        ada.click("host password")
        ada.type("open sesame")
        ada.click("Host a game")
        self.assertEqual((ada.daemon.password, ada.screen), ("open sesame", "LobbyScreen"))
