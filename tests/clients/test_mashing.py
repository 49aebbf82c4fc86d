"""Keys and clicks in no sensible order, several to a frame, while the server comes and goes."""

from random import Random

import pygame

from tests.clients.driver import WindowCase
from twistedgames.wire.requests import Quick

KEYS = "escape return return space tab tab left right up down t s a 1 5 backspace f3 end"


class MashingTests(WindowCase):
    seed, rounds = 1, 400

    def test_nothing_raises(self):
        random, ada, bo = Random(self.seed), self.online(), self.other("Bo")
        ada.close = lambda: None
        screens = set()
        for _ in range(self.rounds):
            for _ in range(random.randrange(1, 4)):
                self.mash(ada, random)
            if random.random() < 0.03:
                bo.send(Quick(random.choice(list(bo.games))))
            if random.random() < (0.01 if self.world.running else 0.3):
                (self.world.crash if self.world.running else self.world.start)()
            ada.wait(random.choice((0, 0.02, 0.5)))
            screens.add(ada.screen)
        self.assertLessEqual({"LobbyScreen", "RoomScreen", "PlayScreen"}, screens)

    def mash(self, ada, random):
        roll, shown = random.random(), ada.app.controls.shown
        if roll < 0.5:
            key = pygame.key.key_code(random.choice(KEYS.split()))
            for kind in (pygame.KEYDOWN, pygame.KEYUP):
                ada.post(kind, key=key, mod=0)
        elif roll < 0.85:
            anywhere = random.randrange(640), random.randrange(360)
            pos = random.choice([anywhere, *(control.rect.center for control in shown)])
            ada.post(pygame.MOUSEMOTION, pos=pos)
            ada.post(pygame.MOUSEBUTTONDOWN, pos=pos, button=pygame.BUTTON_LEFT)
        elif roll < 0.9:
            ada.post(pygame.MOUSEWHEEL, y=random.choice((-3, 1)))
        else:
            ada.post(pygame.TEXTINPUT, text=random.choice(("ß", "7", "ſ李", " ", "9" * 30)))
