"""What a scene is given in a match, and what becomes of one that misbehaves."""

import msgspec
from playwright.sync_api import expect

from tests.e2e.browser_script import WELCOME, ScriptedCase, redirect, room, seat
from tests.e2e.chromium import DESKTOP, press, settle, wait_until
from tests.party_games import fair
from twistedgames.wire.options import describe_game

KEEPS_STAGE = "export default async (stage) => { window.stage = stage; };"


def state(**fields):
    return {"type": "state", "step": 0, "view": {}, "ask": 1, "waiting": [0, 1], **fields}


class SceneCase(ScriptedCase):
    def device(self, kind=DESKTOP):
        context = super().device(kind)
        catalog = {"fair": {"script": "scenes/own/fair.js", "style": "scenes/own/fair.css"}}
        context.route("**/scenes.json", lambda route: route.fulfill(json=catalog))
        for name, type, body in (
            ("js", "text/javascript", self.source),
            ("css", "text/css", "body { tab-size: 3 }"),
        ):
            answer = {"content_type": type, "body": body}
            context.route(f"**/fair.{name}", lambda route, _, a=answer: route.fulfill(**a))
        return context

    def playing(self, source, first, **game):
        self.source, self.room = source, room(game="fair", phase="playing")
        games = [msgspec.to_builtins(describe_game(fair)) | game]
        page = self.greeted_with(self.room, first, welcome={**WELCOME, "games": games})
        page.wait_for_function("() => window.stage")
        return page


class FeatureTests(SceneCase):
    def test_commands_are_sent_until_taken_and_from_the_oldest_that_is_missing(self):
        page = self.playing(KEEPS_STAGE, state(step=4, ask=5, taken=6))

        def sent_after(count):
            settle(page)
            return [(each["seq"], each["command"]) for each in self.said("command")[count:]]

        page.evaluate("stage.command('a', {thisAsk: true}); stage.command('b'); stage.command('c')")
        self.assertEqual(sent_after(0), [(7, "a"), (8, "b"), (9, "c")])
        self.assertEqual([each.get("ask") for each in self.said("command")], [5, None, None])

        self.say({"type": "taken", "seq": 7})
        self.cut_off(page)
        page.evaluate("stage.command('d', {taken: () => (window.told = true)})")
        self.greeting = self.room, state(taken=8)
        self.mend(page)
        self.assertEqual(sent_after(3), [(9, "c"), (10, "d")])
        self.assertTrue(page.evaluate("window.told"))

        self.greeting = self.room, state(taken=9)
        self.say(redirect("attic.test", url=self.url, taken=1))
        wait_until(page, lambda: len(self.said("command")) > 5)
        self.assertEqual(sent_after(5), [(10, "d")])

    def test_the_clock_the_seats_and_an_ask_that_is_repeated(self):
        page = self.playing(KEEPS_STAGE, state(seconds=1000, deadline=600))
        clock = page.evaluate("[stage.seconds, stage.secondsLeft, stage.elapsed]")
        self.assertEqual([round(seconds, -2) for seconds in clock], [1000, 600, 400])

        self.deaf = True
        page.evaluate("window.names = stage.names; stage.act({coins: 1})")
        seats = [seat("Ada", team=1), seat("", left=True), seat("Di", team=0)]
        self.say(state(), {**self.room, "seats": seats})
        page.wait_for_function("() => names.length === 3")
        self.assertEqual(
            page.evaluate("[names, stage.teams, stage.asked, stage.answer]"),
            [["Ada", "", "Di"], [1, None, 0], False, {"coins": 1}],
        )


class UnrulySceneTests(SceneCase):
    def test_a_canvas_keeps_its_picture_and_a_handler_that_throws_ends_the_scene(self):
        source = """export default (stage) => {
          const pen = stage.canvas(20, 10);
          pen.fillStyle = "#f00";
          pen.fillRect(0, 0, 10, 10);
          pen.canvas.onclick = () => { throw Error("oops"); };
          Object.assign(window, { stage, pen });
          return { update: () => pen.fillRect(10, 0, 10, 10) };
        };"""
        page = self.playing(source, state())
        reds = (
            """[0.25, 0.75].map((x) => pen.getImageData(x * pen.canvas.width, 9, 1, 1).data[0])"""
        )
        for width in (700, 400):
            page.set_viewport_size({"width": width, "height": 640})
            page.wait_for_function(f"() => pen.canvas.width > 20 && pen.canvas.width <= {width}")
            self.assertEqual(page.evaluate(reds), [255, 255])

        page.click("canvas")
        expect(page.locator(".plain")).to_be_visible()
        expect(page.locator("#toasts")).to_contain_text("oops")
        self.assertEqual([self.complaints.pop()], ["oops"])

    def test_its_style_ends_with_it(self):
        page = self.playing(KEEPS_STAGE, state())
        expect(page.locator("body")).to_have_css("tab-size", "3")
        expect(page.locator(".plain")).to_have_count(0)
        self.answers["leave"] = [{"type": "rooms", "rooms": [], "total": 0}]
        page.keyboard.press("Escape")
        press(page, "Leave", "dialog")
        expect(page.locator("body")).to_have_css("tab-size", "8")
