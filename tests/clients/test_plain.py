"""Games with no scene, and scenes that fail."""

from enum import StrEnum
from importlib.metadata import EntryPoint
from typing import Annotated

import pygame
from attrs import define, frozen
from twisted.trial.unittest import SynchronousTestCase

from tests.clients.driver import WindowCase
from tests.plain_games import SAMPLES, Drive, cards, cart
from twistedgames.api import TICK, Game, Meta, NoOptions
from twistedgames.wire.requests import Quick
from twistedgames.wire.schemas import schema_of
from twistedgames_clients.plain.entries import Entry
from twistedgames_clients.plain.offers import Offer
from twistedgames_clients.plain.schema import read_schema
from twistedgames_clients.scene import Scene
from twistedgames_clients.scene_runner import ENTRY_POINT_GROUP, SceneCatalog

Way = StrEnum("Way", "up down left right")


@frozen
class Turn:
    way: Way


@define
class Compass:
    facing: str = "nowhere"

    def pending(self):
        return TICK

    def check(self, seat, action):
        pass

    def step(self, actions):
        self.facing = str(actions[0].way) if actions else self.facing

    def view(self, seat):
        return Compass(self.facing)


COMPASS = Game(
    name="compass",
    version=1,
    title="Compass",
    seats=range(1, 2),
    options=NoOptions,
    action=Turn,
    view=Compass,
    start=lambda seats, options, rng: Compass(),
    bots={"easy": lambda view, seat, random: Turn(Way.up)},
)


class Greeting(Scene):
    def draw(self, canvas, view):
        canvas.text(f"Hello, {self.match.names[0]}", (400, 300))


class Fragile(Greeting):
    def key(self, key, view):
        raise RuntimeError("a bug")

    @classmethod
    def poster(cls, canvas):
        raise RuntimeError("another")


def scenes(name):
    return SceneCatalog([EntryPoint("tictactoe", f"{__name__}:{name}", ENTRY_POINT_GROUP)])


class ThirdPartySceneTests(WindowCase):
    def test_a_scene_needs_only_draw(self):
        ada, _ = self.duel("tictactoe", scenes=scenes("Greeting"))
        self.assertIn("Hello, Ada", ada.text)

    def test_after_an_exception_the_match_goes_on_in_the_plain_view(self):
        ada, bo = self.duel("tictactoe", scenes=scenes("Fragile"))
        ada.press("x", "x")
        self.assertIn("The scene for Tic-tac-toe failed", ada.text)
        ada.click("Row 1, Col 2")
        self.assertEqual(bo.match.view.board[1][2], 0)
        self.assertEqual(len(self.flushLoggedErrors(RuntimeError)), 2)

    def test_a_prediction_that_raises_leaves_the_servers_view(self):
        ada, _ = self.duel("pong")
        self.patch(ada.client.match, "frame", lambda: 1 / 0)
        ada.wait(2, 4)
        self.assertIn("1 Move with", ada.text)
        self.assertEqual(len(self.flushLoggedErrors(ZeroDivisionError)), 1)

    def test_an_entry_point_that_gives_no_scene_is_passed_over(self):
        self.assertEqual([scenes(name).games for name in ("Missing", "Compass")], [[], []])
        self.assertEqual(len(self.flushLoggedErrors()), 2)


class PlainViewTests(WindowCase):
    def test_buttons_by_keyboard(self):
        ada, bo = self.duel("tictactoe", scenes=SceneCatalog([]))
        ada.press("down", "down", "right", "return")
        self.assertEqual(bo.match.view.board[1][1], 0)

    def test_fields_where_the_choices_are_many(self):
        ada, _ = self.duel("nimmt", scenes=SceneCatalog([]))
        hand = ada.view.hand
        self.assertIn(f"hand {', '.join(map(str, hand))}", ada.text)
        ada.click("Card")
        ada.type("ace")
        ada.press("return")
        self.assertIn("Card must be a whole number from 1 to 104, or empty.", ada.text)
        ada.press(*["backspace"] * 3)
        ada.type(f" {hand[3]}")
        ada.click("Play")
        self.assertEqual(ada.client.match.answer["card"], hand[3])

    def test_a_move_stays_in_its_field_until_it_is_taken(self):
        ada, bo = self.duel("nimmt", scenes=SceneCatalog([]))
        theirs, mine = bo.match.view.hand[0], ada.view.hand[0]
        ada.click("Card")
        ada.type(str(theirs))
        ada.press("return")
        bo.match.act({"card": theirs})
        self.assertIn(f"You do not hold the {theirs}", ada.text)
        self.assertEqual(ada.app.controls.editor.text, str(theirs))
        ada.app.controls.editor.set(str(mine))
        ada.press("return")
        self.assertEqual(ada.app.controls.editor.text, "")

    def test_a_field_in_real_time(self):
        ada, bo = self.duel("pong", scenes=SceneCatalog([]))
        ada.click("Target")
        ada.type("123")
        ada.press("return")
        ada.wait(1)
        self.assertEqual(bo.match.view.paddles[0], 123)
        ada.click_pixel((100, 100))
        ada.press("right")
        ada.wait(1)
        self.assertEqual(bo.match.view.paddles[0], 133)


class UninstalledGameTests(WindowCase):
    games = (COMPASS,)

    def test_it_is_played_by_keys_and_keeps_a_way_that_has_no_rest(self):
        ada = self.online()
        ada.client.send(Quick("compass"))
        ada.wait(0.3)
        self.assertIsNone(ada.client.match.game)
        ada.press("left")
        ada.wait(0.3)
        self.assertIn("facing left", ada.text)
        ada.press("w")
        ada.wait(0.3)
        self.assertIn("facing up", ada.text)


class TypeTests(WindowCase):
    games = (cards, cart)

    def test_lists_unions_defaults_and_the_sealed_answer(self):
        ada, bo = self.duel("cards")
        self.assertIn("e4: iPhone user_names, E4: “” played – said 0", ada.text)
        ada.click("Add to Cards")
        ada.click("Kind of Cards/Cards 1 +")
        ada.click("Kind of Bid -")
        ada.click("Bid")
        ada.type("x")
        ada.press("return")
        self.assertIn("Bid must be a whole number.", ada.text)
        ada.app.controls.editor.set("3")
        ada.press("return")
        self.assertIn("Your answer: cards: (KH), bid: 3, raise_by: 5, trumps: clubs", ada.text)
        self.assertEqual(ada.client.match.answer["notes"], ["none"])
        bo.match.act({"cards": [], "bid": "pass"})
        self.assertIn("Bo bids pass Ada bids 3", " ".join(ada.text.split()))

    def test_a_command_keeps_its_text_until_it_is_played(self):
        ada, bo = self.duel("cards")
        ada.press("pagedown")
        ada.click("say/Text")
        ada.type("rude")
        ada.press("return")
        bo.match.command({"type": "say", "text": "{0}"})
        self.assertIn("Bo says {0}", ada.text)
        self.assertEqual(ada.app.controls.editor.text, "rude")
        ada.app.controls.editor.set("hello")
        ada.press("return")
        ada.wait(0.1, 2)
        self.assertEqual((bo.match.view.said, ada.app.controls.editor.text), (2, ""))

    def test_keys_and_buttons_are_held_in_real_time(self):
        ada = self.online()
        ada.client.send(Quick("cart"))

        def driving():
            ada.wait(0.3)
            return Drive(**ada.view["driving"])

        driving()
        for key in ("left", "s", "space", "d"):
            ada.down(key)
        self.assertEqual(driving(), Drive(dy=1, dx=100, boost=True))
        for key in ("d", "s", "space"):
            ada.up(key)
        self.assertEqual(driving(), Drive(dx=-100))
        ada.up("left")
        # The first button is three rows above the first field, "Dx".
        field = ada.app.controls.find("Dx").rect
        at = field.left, field.centery - 3 * (field.h + 3)
        ada.post(pygame.MOUSEBUTTONDOWN, pos=at, button=pygame.BUTTON_LEFT)
        ada.wait()
        self.assertEqual(driving(), Drive(dy=-1))
        ada.post(pygame.MOUSEBUTTONUP, pos=at, button=pygame.BUTTON_LEFT)
        ada.press("1")
        self.assertEqual((driving(), ada.view["honks"]), (Drive(), 1))

    def test_options(self):
        ada = self.host("cards")
        for name in ("Pace +", "Motto", "Kind of Motto +", "Motto"):
            ada.click(name)
        ada.type("007")
        for name in ("OK", "Suits", "Add to Suits", "Kind of Suits/Suits 2 +", "OK"):
            ada.click(name)
        options = {"motto": "007", "suits": ["hearts", "spades"], "pace": "brisk"}
        self.assertEqual(ada.client.room.options, options)


class SchemaTests(SynchronousTestCase):
    def offered(self, schema):
        offer = Offer(read_schema(schema), "Move", print)
        return [(button.label, button.value) for button in offer.buttons], offer.forms

    def test_an_entry_can_hold_any_value_of_its_type(self):
        for kind, values in SAMPLES:
            for value in values:
                entry = Entry(read_schema(schema_of(kind)), "")
                entry.set(value)
                self.assertEqual(entry.read(), value)

    def test_an_action_need_not_be_an_object(self):
        column = Annotated[int, Meta(ge=0, le=6)]
        self.assertEqual(self.offered(schema_of(column)), ([(str(n), n) for n in range(7)], []))

    def test_an_action_with_no_fields_is_one_button(self):
        self.assertEqual(self.offered(schema_of(NoOptions)), ([("NoOptions", {})], []))

    def test_a_schema_that_makes_no_sense_allows_anything(self):
        loop = {"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/A"}}}
        for schema in (loop, {"$ref": 3}, {"properties": {"x": 1}}, {"anyOf": "no"}):
            labels = [way.label for way in Entry(read_schema(schema), "").ways]
            self.assertEqual(labels, ["Text", "Number", "No", "Yes", "None", "List", "Pairs"])
