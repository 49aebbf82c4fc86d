"""A window that a test sits in front of: it reads what is drawn, and posts keys and clicks."""

import pygame
from twisted.internet.defer import Deferred, fail, succeed
from twisted.trial.unittest import SynchronousTestCase

from tests.e2e.harness import scratch
from twistedgames.testing import World
from twistedgames.wire import requests
from twistedgames_clients.app import App
from twistedgames_clients.hosting import CannotHost, Listening
from twistedgames_clients.main import parse
from twistedgames_clients.screens.match.players import STAGE_BOX
from twistedgames_clients.settings import SettingsFile
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import Canvas
from twistedgames_clients.ui.controls import DOUBLE_CLICK_SECONDS

SERVER = "--server", str(World.address)


class FakeFinder:
    """It sends nothing: a test puts in what it is to have found."""

    def __init__(self):
        self.servers, self.networks, self.searching = [], [], False

    def start(self):
        self.searching = True

    def stop(self):
        self.searching = False

    def watch(self, address):
        pass

    def at(self, address):
        return None


class FakeDaemon:
    """It starts no process: the world's server stands in for the hosted one."""

    trouble = None
    running = has_guests = False

    def start(self, name, password=None):
        self.password = password
        self.running = not self.trouble
        listening = Listening(World.address, ["192.0.2.1:7420"], "twistedgames admin status")
        return fail(CannotHost(self.trouble)) if self.trouble else succeed(listening)

    async def stop(self):
        self.running = False


class Player:
    size = 640, 360

    def __init__(self, test, *flags, scenes=None, recording=None):
        self.world, self._drawn = test.world, test.drawn
        self.closed = False
        self.tones = []
        self._clicked = None
        arguments = parse([*flags, "--data-dir", str(test.folder)])
        self.settings = settings = SettingsFile.claim(arguments.data_dir, arguments.name)
        settings.saved.window = self.size
        self.daemon, self.finder = FakeDaemon(), FakeFinder()
        parts = self.world.network, settings, self.daemon, self.finder
        self.app = App(*parts, lambda: self.close(), scenes, recording)
        play = self.app.speaker.play
        self.app.speaker.play = lambda tone: (self.tones.append(tone), play(tone))
        test.addCleanup(settings.release)
        pygame.event.clear()
        self.app.begin(arguments)
        self.wait()

    @property
    def client(self):
        return self.app.connector.connection.client

    @property
    def tracker(self):
        return self.app.connector.connection.tracker

    @property
    def view(self):
        return self.client.match.view

    @property
    def screen(self):
        return type(self.app.screens.top).__name__

    @property
    def text(self):
        """All the words in the window."""
        self.wait()
        return " ".join(self._drawn)

    @property
    def draft(self):
        return self.tracker.chat.draft.text

    def wait(self, seconds=0.0, frames=1):
        for _ in range(frames):
            self.world.run(seconds / frames)
            self._drawn.clear()
            if not self.closed:
                self.app.frame()

    def until(self, done, within=60, pace=0.25):
        for _ in range(int(within / pace)):
            if done():
                return
            self.wait(pace)
        raise AssertionError(f"it did not happen; the window says: {self.text}")

    def close(self):
        self.closed = True
        Deferred.fromCoroutine(self.app.close())

    def post(self, kind, **fields):
        pygame.event.post(pygame.event.Event(kind, **fields))

    def down(self, key, mod=0):
        self.post(pygame.KEYDOWN, key=pygame.key.key_code(key), mod=mod)
        self.wait()

    def up(self, key):
        self.post(pygame.KEYUP, key=pygame.key.key_code(key), mod=0)
        self.wait()

    def press(self, *keys, mod=0):
        for key in keys:
            self.down(key, mod)
            self.up(key)

    def type(self, text):
        self.post(pygame.TEXTINPUT, text=text)
        self.wait()

    def tab_to(self, name):
        for _ in range(len(self.app.controls.shown) + 1):
            if self.app.controls.focus == name:
                return
            self.press("tab")
        raise AssertionError(f"Tab never reaches {name!r}")

    def click(self, name):
        self.click_pixel(self.place(name))

    def click_pixel(self, pos):
        if pos == self._clicked:
            self.wait(DOUBLE_CLICK_SECONDS + 0.01)
        self.click_quickly(pos)

    def double_click(self, pos):
        self.click_pixel(pos)
        self.wait(0.3)
        self.click_quickly(pos)

    def place(self, name):
        self.wait()
        control = self.app.controls.find(name)
        assert control, f"no {name!r} among {[each.name for each in self.app.controls.shown]}"
        return control.rect.center

    def click_quickly(self, pos):
        self._clicked = pos
        self.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=pygame.BUTTON_LEFT)
        self.post(pygame.MOUSEBUTTONUP, pos=pos, button=pygame.BUTTON_LEFT)
        self.wait()
        self.wait()

    def on_stage(self, point):
        """The pixel that shows a point of the scene."""
        stage = self.app.window.begin().at(STAGE_BOX[:2], STAGE_BOX.w / 800)
        return stage.pixels(Box(*point, 1, 1)).topleft

    def point_at(self, point):
        self.post(pygame.MOUSEMOTION, pos=self.on_stage(point))
        self.wait()

    def colour_at(self, point):
        pixel = self.on_stage(point)
        self.wait()
        return tuple(pygame.display.get_surface().get_at(pixel))[:3]


class WindowCase(SynchronousTestCase):
    games = None

    def setUp(self):
        self.world = World(self.games)
        self.folder = scratch(self)
        self.drawn, self.inks = [], {}
        draw = Canvas.text

        def text(canvas, words, *args, **kwargs):
            self.drawn.append(words)
            self.inks[words] = args[2] if len(args) > 2 else None
            return draw(canvas, words, *args, **kwargs)

        self.patch(Canvas, "text", text)

    def open(self, *flags, **options):
        return Player(self, *flags, **options)

    def online(self, *flags, name="Ada", **options):
        player = self.open(*SERVER, "--name", name, *flags, **options)
        player.wait(0.3)
        return player

    def other(self, name, *messages):
        """Another player, with no window."""
        client = self.world.client(name)
        for message in messages:
            client.send(message)
        self.world.run()
        return client

    def host(self, game):
        ada = self.online()
        ada.client.send(requests.Create(game))
        ada.wait(0.3)
        ada.wait(0.3)
        return ada

    def duel(self, game, *, seat=0, options=None, **window):
        """A window and a headless opponent, in a match that has just begun."""
        ada = self.online(**window)
        bo = self.other("Bo")
        host, guest = (ada.client, bo) if seat == 0 else (bo, ada.client)
        host.send(requests.Create(game, options))
        self.world.run()
        guest.send(requests.Join(host.room.room))
        for client in (guest, host):
            client.send(requests.Ready())
        ada.wait()
        ada.wait(0.3)
        return ada, bo
