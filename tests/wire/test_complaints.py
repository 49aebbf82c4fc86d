from typing import Annotated, Literal

from attrs import field, frozen, validators
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.api import Meta
from twistedgames.wire import codec
from twistedgames.wire.errors import Refusal
from twistedgames.wire.options import change_options


@frozen
class Options:
    theme: Annotated[str, Meta(max_length=40, title="Theme of the round")] = ""
    max_deals: Annotated[int, Meta(ge=1, le=9)] | None = None
    mode: Literal["fast", "slow"] = "fast"
    side: str = field(default="a", validator=validators.in_(["a", "b"]))


@frozen
class Move:
    top_row: Annotated[int, Meta(ge=0)]


class ComplaintTests(SynchronousTestCase):
    def test_a_bad_option_is_a_sentence_that_names_it_by_its_label(self):
        for name, value, sentence in [
            ("theme", "x" * 41, "Theme of the round may have at most 40 characters."),
            ("theme", 3, "Theme of the round must be text."),
            ("max_deals", 10, "Max deals must be at most 9."),
            ("max_deals", "ten", "Max deals must be a whole number or empty."),
            ("mode", "quick", "Mode cannot be 'quick'."),
        ]:
            reply = self.assertRaises(Refusal, change_options, Options(), {name: value}).reply
            self.assertEqual((reply.message, reply.field), (sentence, name))

    def test_a_validator_gives_its_sentence_and_not_its_field(self):
        refusal = self.assertRaises(Refusal, change_options, Options(), {"side": "c"})
        self.assertEqual(str(refusal), "The options: 'side' must be in ['a', 'b'] (got 'c').")

    def test_a_bad_action_is_a_sentence_too(self):
        for action, sentence in [
            (b'{"top_row": -1}', "Top row must be at least 0."),
            (b"{}", "Top row is missing."),
            (b"[]", "The action must be a set of fields."),
        ]:
            self.assertEqual(
                str(self.assertRaises(Refusal, codec.decode_action, action, Move)), sentence
            )
