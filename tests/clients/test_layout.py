"""Full rooms of long names, in a small window: no text lies on other text or off the page."""

from itertools import combinations

import pygame
from attrs import define

from tests.clients.driver import WindowCase
from twistedgames.api import Ask, Game, NoOptions, Over
from twistedgames.games import nimmt
from twistedgames.wire.requests import AddBot, Create, Join, Leave, Ready, Say
from twistedgames_clients.ui.box import Box
from twistedgames_clients.ui.canvas import ALIGN, Canvas


@define
class Poll:
    seats: int
    done: bool = False

    def pending(self):
        everyone = range(self.seats)
        return (
            Over.by_score([n // 32 * 10**6 for n in everyone])
            if self.done
            else Ask(tuple(everyone))
        )

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.done = True

    def view(self, seat):
        return Poll(self.seats, self.done)


POLL = Game(
    name="poll",
    version=1,
    title="Poll",
    seats=range(2, 65),
    options=NoOptions,
    action=NoOptions,
    view=Poll,
    start=lambda seats, options, rng: Poll(seats),
    bots={"easy": lambda view, seat, random: NoOptions()},
)


def long_name(number):
    return f"Wilhelmina Maximiliana Wombat {number:02}"


class LayoutTests(WindowCase):
    games = (POLL, nimmt.game)

    def setUp(self):
        super().setUp()
        self.inked = []
        draw = Canvas.text

        def text(canvas, words, at, size=18, *args, align="left", **kwargs):
            width = draw(canvas, words, at, size, *args, align=align, **kwargs)
            box = Box(at[0] - width * ALIGN[align], at[1] - size * 0.36, width, size * 0.72)
            if words and canvas.surface is pygame.display.get_surface():
                self.inked.append((words, canvas.pixels(box).inflate(-2, 0)))
            return width

        self.patch(Canvas, "text", text)

    def assert_tidy(self, player, screen):
        player.wait(1)
        player.wait(1.5)
        self.inked.clear()
        player.wait()
        self.assertEqual(player.screen, screen)
        window = pygame.display.get_surface().get_rect()
        self.assertEqual([words for words, rect in self.inked if not window.contains(rect)], [])
        clashes = [(a, b) for (a, r), (b, s) in combinations(self.inked, 2) if r.colliderect(s)]
        self.assertEqual(clashes, [])

    def fill(self, game, seats):
        host = self.other(long_name(0), Create(game))
        for _ in range(seats - 10):
            host.send(AddBot())
            self.world.run(0.1)
        others = [self.other(long_name(n), Join(host.room.room)) for n in range(1, 9)]
        ada = self.online(name=long_name(99))
        self.assert_tidy(ada, "LobbyScreen")
        ada.client.send(Join(host.room.room))
        ada.client.send(Say("W" * 500))
        self.assert_tidy(ada, "RoomScreen")
        everyone = [host, *others, ada.client]
        for client in everyone:
            client.send(Ready())
        self.assert_tidy(ada, "PlayScreen")
        return ada, everyone

    def test_64_seats_from_the_lobby_to_the_records(self):
        ada, everyone = self.fill("poll", 64)
        self.assertIn(long_name(99), ada.text)
        for client in everyone:
            client.match.act({})
        ada.wait(3)
        self.assert_tidy(ada, "ResultsScreen")
        self.assertIn(long_name(99), ada.text)
        ada.press("escape")
        self.assert_tidy(ada, "RoomScreen")
        ada.client.send(Leave())
        ada.click("Records")
        self.assert_tidy(ada, "RecordsScreen")

    def test_a_toast_covers_none_of_the_stage(self):
        ada, _ = self.fill("nimmt", 10)
        stage_right = ada.on_stage((800, 0))[0]
        ada.client.match.act({"row": 1})
        ada.wait(0.5)
        ada.wait(0.5)
        lefts = [rect.x for words, rect in self.inked if words.startswith("Choose a card to")]
        self.assertGreater(min(lefts), stage_right)
