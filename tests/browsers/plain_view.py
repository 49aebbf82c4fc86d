"""The plain view and the option forms, for types that no built-in game has."""

from itertools import count

import msgspec
from playwright.sync_api import expect

from tests.e2e.browser_script import WELCOME, ScriptedCase, error, room
from tests.e2e.chromium import press, settle, wait_until
from tests.plain_games import SAMPLES, cards, cart
from twistedgames.wire.options import describe_game
from twistedgames.wire.schemas import schema_of

GAMES = [msgspec.to_builtins(describe_game(game)) for game in (cards, cart)]
VIEW = {"heard": "hi", "played": [], "said": 0, "squares": {"e4": "iPhone user_names", "E4": ""}}
TURN = {"type": "state", "step": 0, "view": VIEW, "ask": 1, "waiting": [0, 1]}
HELD = """async (samples) => {
  const { Entry } = await import("./forms/entry.js");
  return samples.map(([schema, values]) => values.map((value) => {
    const entry = new Entry(schema, "");
    entry.set(value);
    return entry.read();
  }));
}"""


class PlainTests(ScriptedCase):
    def enter(self, *replies):
        return self.greeted_with(*replies, welcome={**WELCOME, "games": GAMES})

    def test_options_and_then_a_turn(self):
        page = self.enter(room(game="cards", options={"motto": None, "suits": ["hearts"]}))
        samples = [(schema_of(kind), values) for kind, values in SAMPLES]
        self.assertEqual(page.evaluate(HELD, samples), [values for _, values in samples])

        def field(label):
            return page.get_by_label(label, exact=True)

        self.deaf = True
        field("Motto").select_option(label="Text")
        field("Motto").fill("007")
        press(page, "Add to Suits")
        expect(page.get_by_role("alert")).to_have_text("Suits 2 has not been chosen.")
        field("Suits 2").select_option(label="spades")
        wait_until(page, lambda: len(self.said("configure")) == 3)
        changes = [each["options"] for each in self.said("configure")[1:]]
        self.assertEqual(changes, [{"motto": "007"}, {"suits": ["hearts", "spades"]}])

        self.deaf = False
        self.say(room(game="cards", phase="playing"), {**TURN, "story": ["Bo bids 2"]})
        expect(page.locator(".view")).to_have_text(
            "squarese4iPhone user_namesE4“”playednonesaid0heardhi"
        )
        expect(page.locator(".told")).to_have_text("Bo bids 2")
        for number, card in enumerate(("2C", "KH", "AS"), 1):
            field("Add to Cards").press("Enter")
            field(f"Cards {number}").select_option(label=card)
        press(page, "Remove Cards 2")
        field("Bid").select_option(label="Whole number")
        field("Bid").fill("3")
        field("Raise by").fill("")
        field("Bid").press("Enter")
        expect(page.locator(".sealed")).to_contain_text("cards: (2C, AS), bid: 3")
        play = {"cards": ["2C", "AS"], "bid": 3, "raise_by": None, "trumps": "clubs"}
        settle(page)
        self.assertEqual([each["action"] for each in self.said("act")], [play])

        for text, answer, left in (("rude", [error("illegal", "No.")], "rude"), ("hi", [], "")):
            self.answers["command"] = answer
            field("Text").fill(text)
            field("Text").press("Enter")
            settle(page)
            expect(field("Text")).to_have_value(left)
        self.assertEqual(self.said("command")[-1]["command"], {"type": "say", "text": "hi"})

    def test_keys_and_buttons_are_held_in_real_time(self):
        tick = {"type": "state", "step": 0, "view": {}, "ask": None, "acks": [0, 0], "epoch": 1}
        page = self.enter(room(game="cart", phase="playing"), tick)
        boost = page.locator(".pads", has_text="Boost").get_by_role("button")
        boost.hover()
        steps = count(1)

        def holds(**fields):
            def sent():
                self.say({**tick, "step": next(steps)})
                return self.inputs[-1][2] if self.inputs else None

            wait_until(page, lambda: sent() == {"dy": 0, "dx": 0, "boost": False} | fields)

        page.keyboard.down("ArrowLeft")
        page.keyboard.down("KeyS")
        page.mouse.down()
        holds(dx=-100, dy=1, boost=True)
        page.mouse.up()
        page.keyboard.up("ArrowLeft")
        holds(dy=1)
        page.keyboard.press("1")
        settle(page)
        self.assertEqual([each["command"] for each in self.said("command")], ["honk"])
