"""What a form shows is what the room has, and nothing that was typed is lost."""

from playwright.sync_api import expect

from tests.e2e.browser_script import GAMES, WELCOME, ScriptedCase, error, room
from tests.e2e.chromium import BrowserCase, known, press, settle, wait_until

BOARD = {"type": "state", "step": 0, "view": {"board": [[None] * 3] * 3}, "waiting": [0]}


class OptionTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_a_bad_option_is_marked_holds_the_start_and_blocks_no_other(self):
        page, friend = self.with_friend("nimmt")
        press(page, "Ready")
        heads, deals = page.get_by_label("Heads that end"), page.get_by_label("Most deals")
        heads.fill("0")
        expect(heads).to_have_attribute("aria-invalid", "true")
        expect(page.get_by_role("alert")).to_have_text(
            "Heads that end the match must be a whole number from 1 to 10000."
        )
        deals.press_sequentially("1e")
        expect(deals).to_have_attribute("aria-invalid", "true")
        deals.fill("3")
        friend.until("room", options={"max_heads": 66, "max_deals": 3})
        friend.send("ready")
        expect(page.locator(".seats .ready")).to_have_count(1)
        self.assertEqual(known(page, "client.room.phase"), "waiting")
        expect(page.get_by_role("button", name="Ready", exact=True)).to_be_disabled()

        # The cursor stays in the field.
        heads.fill("20")
        friend.until("room", options={"max_heads": 20, "max_deals": 3})
        friend.send("ready")
        press(page, "Ready")
        expect(page.locator(".words small")).to_contain_text("ends at 20 heads or after deal 3")

    def test_the_last_deal_is_stated_as_the_end(self):
        page, _ = self.against_friend("nimmt", max_deals=1)
        expect(page.locator(".words small")).to_have_text(
            "Deal 1 · turn 1 of 10 · ends after this deal"
        )

    def test_leaving_a_real_time_match_with_the_mouse_is_no_error(self):
        page, friend = self.against_friend("pong")
        page.locator("canvas").wait_for()
        page.mouse.move(1099, 300)
        while friend.until("state")["view"]["targets"][0] != 750:
            pass
        press(page, "Leave (Esc)")
        # The mouse is still moving as the button is released.
        known(
            page,
            """(window.errors = [], client.subscribe((heard) => heard.code && errors.push(heard)),
              document.querySelector("dialog .danger").click(), client.match.input({target: 1}))""",
        )
        page.locator(".lobby").wait_for()
        settle(page)
        self.assertEqual(page.evaluate("errors"), [])


class RefusalTests(ScriptedCase):
    def test_an_option_that_the_daemon_refuses_is_marked(self):
        page = self.greeted_with(room(game="pong", options={"points": 5}))
        self.answers["configure"] = [error("bad_option", "Too many.", field="points")]
        page.fill("[name=field-points]", "9")
        expect(page.get_by_role("alert")).to_have_text("Too many.")
        expect(page.locator("[name=field-points]")).to_have_value("9")
        expect(page.get_by_role("button", name="Ready", exact=True)).to_be_disabled()

    def test_ready_waits_for_the_answer_to_an_option(self):
        page = self.greeted_with(room(game="pong", options={"points": 5}))
        self.deaf = True
        page.fill("[name=field-points]", "9")
        press(page, "Ready")
        self.deaf = False
        self.say(error("bad_option", "Too many.", field="points"))
        settle(page)
        self.assertEqual(self.said("ready"), [])

    def test_a_new_room_form_that_is_refused_or_unsent_stays(self):
        page = self.greeted_with()
        points, alert = page.locator("[name=field-points]"), page.locator("dialog [role=alert]")
        press(page, "New room", "[data-game=pong]")
        points.fill("9")
        page.get_by_label("Private").check()
        self.answers["create"] = [error("server_full", "No more rooms.")]
        press(page, "Create")
        expect(alert).to_have_text("No more rooms.")
        self.cut_off(page)
        press(page, "Create")
        expect(alert).to_contain_text("Not connected")
        self.mend(page)
        self.answers["create"] = [error("bad_option", "Too many.", field="points")]
        press(page, "Create")
        expect(points).to_have_attribute("aria-invalid", "true")
        expect(alert).to_have_text("Too many.")
        wish = {"type": "create", "game": "pong", "options": {"points": 9}, "private": True}
        self.assertEqual(self.said("create"), [wish, wish])

    def test_a_chat_line_that_is_refused_unsent_or_lost_stays(self):
        page = self.greeted_with(room())
        field = page.get_by_label("Chat message")
        self.answers["chat"] = [error("too_fast", "Wait a moment.")]
        field.fill("hello")
        field.press("Enter")
        expect(page.locator("#toasts")).to_have_text("Wait a moment.")
        expect(field).to_have_value("hello")
        self.deaf = True
        field.press("Enter")
        expect(field).to_have_value("")
        self.cut_off(page)
        expect(field).to_have_value("hello")
        field.press("Enter")
        expect(field).to_have_value("hello")

    def test_a_refused_move_stays_in_the_plain_view_and_a_taken_one_goes(self):
        fields = {name: {"type": "integer"} for name in ("row", "col")}
        action = {"type": "object", "properties": fields, "required": list(fields)}
        welcome = {**WELCOME, "games": [{**GAMES[0], "name": "bare", "action": action}]}
        playing = room(game="bare", phase="playing")
        page = self.greeted_with(playing, {**BOARD, "ask": 1}, welcome=welcome)
        row, col = page.get_by_label("Row"), page.get_by_label("Col")
        self.answers["act"] = [error("illegal", "That square is taken.")]
        row.fill("1")
        col.fill("2")
        col.press("Enter")
        expect(page.locator("#toasts")).to_have_text("That square is taken.")
        expect(col).to_have_value("2")
        expect(col).to_be_focused()
        self.answers["act"] = [{**BOARD, "ask": 2}]
        press(page, "Play")
        expect(row).to_have_value("")

    def test_with_bots_while_reconnecting_does_nothing_later(self):
        page = self.greeted_with()
        self.cut_off(page)
        press(page, "With bots", "[data-game=nimmt]")
        self.mend(page)
        self.answers["join"] = [room(game="nimmt")]
        page.get_by_label("Room code").fill("KXQ7")
        press(page, "Go")
        page.locator(".room").wait_for()
        settle(page)
        self.assertEqual(self.said("create") + self.said("add_bot") + self.said("ready"), [])

    def test_nor_does_with_bots_whose_answer_was_lost(self):
        page = self.greeted_with()
        self.deaf = True
        press(page, "With bots", "[data-game=nimmt]")
        wait_until(page, lambda: self.said("create"))
        self.greeting, self.deaf = [room(game="nimmt")], False
        self.sockets[-1].close()
        page.locator(".room").wait_for()
        settle(page)
        self.assertEqual(self.said("add_bot"), [])
