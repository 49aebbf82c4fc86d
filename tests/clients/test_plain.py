"""Games with no scene, and scenes that fail."""

from enum import StrEnum
from importlib.metadata import EntryPoint
from typing import Annotated

import msgspec
from attrs import define, frozen
from twisted.trial.unittest import SynchronousTestCase

from tests.clients.driver import WindowCase
from twistedgames.api import TICK, Game, Meta, NoOptions
from twistedgames.wire.requests import Quick
from twistedgames_clients.plain import actions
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
        ada.click("Row 1, col 2")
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
        self.assertIn("Card must be a whole number or empty.", ada.text)
        ada.press(*["backspace"] * 3)
        ada.type(f" {hand[3]}")
        ada.click("Send")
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


class UninstalledGameTests(WindowCase):
    games = (COMPASS,)

    def test_it_is_played_with_the_arrows_or_the_mouse(self):
        ada = self.online()
        ada.client.send(Quick("compass"))
        ada.wait(0.3)
        self.assertIsNone(ada.client.match.game)
        ada.press("left")
        ada.wait(0.3)
        self.assertIn("facing left", ada.text)
        ada.click("Up")
        ada.wait(0.3)
        self.assertIn("facing up", ada.text)


class SchemaTests(SynchronousTestCase):
    def offered(self, kind):
        return actions.buttons(actions.fields(msgspec.json.schema(kind)))

    def test_an_action_need_not_be_an_object(self):
        column = Annotated[int, Meta(ge=0, le=6)]
        self.assertEqual([button.action for button in self.offered(column)], list(range(7)))

    def test_an_action_with_no_fields_is_one_button(self):
        self.assertEqual(self.offered(NoOptions), [("Go", {})])

    def test_a_schema_that_makes_no_sense_gives_one_field(self):
        loop = {"$ref": "#/$defs/A", "$defs": {"A": {"$ref": "#/$defs/A"}}}
        for schema in ({}, loop, {"$ref": 3}, {"properties": {"x": 1}}, {"anyOf": "no"}):
            [field] = actions.fields(schema)
            self.assertEqual((field.name, field.choices), (None, None))
