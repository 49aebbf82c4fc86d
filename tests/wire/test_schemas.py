"""What clients are told of a game's types."""

import msgspec
from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.party_games import fair
from tests.plain_games import Order, cards
from twistedgames.wire.complaints import label_of
from twistedgames.wire.options import describe_game
from twistedgames.wire.schemas import schema_of


class SchemaTests(SynchronousTestCase):
    def test_choices_and_fields_are_as_declared(self):
        game = describe_game(cards)
        play, suit = (game.action["$defs"][name] for name in ("Play", "Suit"))
        self.assertEqual(play["properties"]["cards"]["items"]["enum"], ["KH", "AS", "2C"])
        self.assertEqual(suit["enum"], ["spades", "hearts", "clubs"])
        self.assertEqual(game.options[2].schema, {"enum": ["slow", "brisk", "fast"]})
        self.assertEqual(list(schema_of(Order)["$defs"]["Order"]["properties"]), ["what", "amount"])

    def test_options_need_not_be_a_class_with_fields(self):
        self.assertEqual(describe_game(evolve(cards, options=dict)).options, [])

    def test_no_schema_holds_a_secret(self):
        self.assertNotIn(b"teapot", msgspec.json.encode(describe_game(fair)))

    def test_only_plain_words_become_a_label(self):
        names = ["max_heads", "e4", "E4", "iPhone"]
        self.assertEqual(list(map(label_of, names)), ["Max heads", *names[1:]])
