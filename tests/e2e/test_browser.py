"""The browser client in real Chromium, against a real daemon."""

from playwright.sync_api import expect

from tests.e2e.chromium import PHONE, BrowserCase, known, press, wait_until

MARKUP = "<img src=x onerror=alert(1)>"


class BrowserTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_a_desktop_and_a_phone_meet_by_link_and_finish_a_match(self):
        ada = self.visit("Ada")
        self.assertFalse(ada.evaluate("isSecureContext"))
        code = self.open_room(ada, "tictactoe")
        expect(ada.locator(".link")).to_have_text(f"{self.url}#{code}")
        ada.locator(".qr").evaluate("picture => picture.decode()")
        bo = self.visit(MARKUP, self.device(PHONE), f"{self.url}#{code.lower()}")
        press(bo, "Chat (Enter)")
        bo.get_by_label("Chat message").fill("<b>hi</b>")
        press(bo, "Send")
        expect(ada.locator(".log li")).to_have_text(f"{MARKUP} <b>hi</b>")
        press(bo, "Chat (Enter)")

        for page in (ada, bo):
            press(page, "Ready")
        ada.locator(".square").nth(4).click()
        bo.locator(".square").nth(1).tap()
        expect(ada.locator(".status")).to_contain_text("Your turn")
        ada.keyboard.press("7")
        bo.locator(".square").nth(2).tap()
        ada.locator(".square").nth(8).click()
        expect(ada.locator(".results h2")).to_have_text("You win!")
        expect(bo.locator(".results h2")).to_have_text("Ada wins")

        for page in (ada, bo):
            press(page, "Rematch")
        expect(ada.locator(".square .mark:not(.ghost)")).to_have_count(0)
        expect(bo.locator(".square .mark:not(.ghost)")).to_have_count(0)

    def test_a_browser_plays_pong_with_a_tcp_client(self):
        device, frames = self.device(), set()

        def listen(socket):
            socket.on("framereceived", lambda frame: frames.add(type(frame)))

        device.on("page", lambda page: page.on("websocket", listen))
        page, other = self.against_friend("pong", device, points=99)
        page.locator("canvas").wait_for()
        page.keyboard.down("ArrowLeft")
        while other.until("state")["view"]["paddles"][0] != 50:
            pass
        page.keyboard.up("ArrowLeft")
        page.mouse.move(1099, 300)
        while other.until("state")["view"]["targets"][0] != 750:
            pass
        self.assertIn(bytes, frames)
        wait_until(page, lambda: known(page, "client.match.view.targets[0]") == 750)
        other.send("leave")
        expect(page.locator(".results h2")).to_have_text("You win!")

    def test_a_reload_resumes_the_seat_and_its_sealed_card(self):
        page, other = self.against_friend("nimmt")
        hand = page.locator(".hand .card b")
        expect(hand).to_have_count(10)
        *kept, highest = hand.all_inner_texts()
        hand.last.click()
        other.until("answered", seat=0)
        page.reload()
        expect(hand).to_have_text(kept)
        expect(page.locator(".players .you .card b")).to_have_text(highest)

    def test_a_latecomer_watches_and_still_does_after_a_reload(self):
        page, other = self.against_friend("tictactoe")
        code = other.until("room", phase="playing")["room"]
        eve = self.visit("Eve", url=f"{self.url}#{code}")
        eve.locator(".board").wait_for()
        eve.reload()
        page.locator(".square").first.click()
        expect(eve.locator(".square").first).to_have_accessible_name("Row 1, column 1: cross")
        self.assertIsNone(known(eve, "client.room.seat"))

    def test_tabs_are_different_players_and_a_returning_visitor_is_the_same(self):
        def player(page):
            page.locator(".lobby").wait_for()
            return known(page, "client.welcome.player")

        device = self.device()
        first = self.visit("Ada", device)
        ada = player(first)
        second = self.visit("Bo", device)
        bo = player(second)
        # Like a duplicated tab, an opened window starts with a copy of the session's storage.
        with device.expect_page() as opened:
            first.evaluate("void open(location.href)")
        self.introduce(opened.value, "Cy")
        self.assertEqual(len({ada, bo, player(opened.value)}), 3)

        first.close()
        second.reload()
        self.assertEqual(player(second), bo)
        returning = device.new_page()
        returning.goto(self.url)
        self.assertEqual(player(returning), ada)
