"""Keys, clicks and the Back button do what was meant, and once."""

from playwright.sync_api import expect

from tests.e2e.chromium import PHONE, BrowserCase, double_click, known, press, settle


def go_back(page):
    """A screen gets its history entry up to a round trip after it is drawn."""
    settle(page)
    page.go_back()


class KeyTests(BrowserCase):
    def setUp(self):
        super().setUp()
        self.serve()

    def test_chat_that_is_being_typed_stays_chat_and_outlasts_a_reload(self):
        page, friend = self.with_friend("tictactoe", self.device(PHONE))
        press(page, "Ready")
        press(page, "Chat (Enter)")
        page.keyboard.type("best of")
        friend.send("ready")
        page.locator(".board").wait_for()
        page.keyboard.type(" 3\nor 5")
        friend.until("chat", text="best of 3")
        expect(page.locator(".log li")).to_have_text(["Ada best of 3"])
        page.reload()
        expect(page.locator(".square.open")).to_have_count(9)
        expect(page.locator(".log li")).to_have_text(["Ada best of 3"])
        page.keyboard.type("?")
        expect(page.get_by_label("Chat message")).to_have_value("or 5?")

    def test_an_empty_chat_gives_its_keys_to_a_real_time_match(self):
        page, friend = self.with_friend("pong")
        press(page, "Ready")
        page.keyboard.type("\ngood luck\n")
        friend.until("chat")
        friend.send("ready")
        page.locator("canvas").wait_for()
        expect(page.get_by_label("Chat message")).not_to_be_focused()

    def test_keys_go_by_position_and_start_no_rematch(self):
        page, friend = self.against_friend("tictactoe")
        expect(page.locator(".square.open")).to_have_count(9)
        # The 7 of a French keyboard.
        key = {"type": "keyDown", "key": "è", "code": "Digit7"}
        page.context.new_cdp_session(page).send("Input.dispatchKeyEvent", key)
        self.assertEqual(friend.until("state", step=1)["view"]["board"][0][0], 0)
        page.keyboard.press("ArrowLeft")
        friend.send("leave")
        page.locator(".results").wait_for()
        for key in (" ", "Enter", "Enter"):
            page.keyboard.press(key)
        settle(page)
        self.assertEqual(known(page, "client.room.seats.map(({ready}) => ready)"), [False])

    def test_escape_asks_before_it_leaves(self):
        page, _ = self.with_friend("tictactoe")
        question = page.get_by_role("dialog", name="Leave this room?")
        page.keyboard.press("Enter")
        expect(page.get_by_label("Chat message")).to_be_focused()
        for _ in range(2):
            # Held down, the key counts once.
            page.keyboard.down("Escape")
        page.keyboard.up("Escape")
        expect(question).to_have_count(0)
        page.keyboard.press("Escape")
        expect(question).to_be_visible()
        page.keyboard.press("Enter")
        expect(question).to_have_count(0)
        settle(page)
        expect(page.locator(".room")).to_be_visible()

    def test_the_keys_and_the_mouse_move_one_cursor(self):
        page, _ = self.against_friend("nimmt")
        cards, lifted = page.locator(".hand .card"), page.locator(".lifted b")
        expect(cards).to_have_count(10)
        numbers = cards.locator("b").all_inner_texts()
        page.keyboard.press("ArrowRight")
        expect(lifted).to_have_text(numbers[0])
        cards.nth(5).hover()
        expect(lifted).to_have_text(numbers[5])
        page.keyboard.press("ArrowRight")
        expect(lifted).to_have_text(numbers[6])
        cards.nth(2).hover()
        page.mouse.move(0, 0)
        expect(lifted).to_have_text(numbers[2])
        page.keyboard.press("Enter")
        expect(page.locator(".players .you .card b")).to_have_text(numbers[2])

    def test_a_double_click_acts_once(self):
        page = self.visit("Ada")
        new_room = page.locator("[data-game=nimmt]").get_by_role("button", name="New room")
        double_click(page, new_room, page.locator("dialog").wait_for)
        press(page, "Create")
        bots = page.get_by_role("button", name="Remove")
        for count in (1, 2):
            press(page, "+ Easy bot")
            expect(bots).to_have_count(count)
        double_click(page, bots.first, lambda: expect(bots).to_have_count(1))
        expect(bots).to_have_count(1)

        press(page, "Ready")
        cards = page.locator(".hand .card")
        expect(cards).to_have_count(10)

        def next_turn():
            expect(cards).to_have_count(9)
            while not page.locator(".hand .card:enabled").count():
                page.keyboard.press(" ")
                known(page, "client.match.view.choosing === 'row' && client.match.act({row: 0})")

        # The hand closes up, and brings another card under the pointer.
        double_click(page, cards.nth(4), next_turn)
        expect(cards).to_have_count(9)

    def test_back_goes_from_a_room_or_the_records_to_the_lobby(self):
        page = self.visit("Ada")
        press(page, "Records")
        page.reload()
        page.locator(".records").wait_for()
        go_back(page)
        self.open_room(page, "tictactoe")
        go_back(page)
        press(page, "With bots", "[data-game=tictactoe]")
        page.locator(".board").wait_for()
        settle(page)
        link = page.url
        for choice in ("Keep playing", "Leave"):
            expect(page).to_have_url(link)
            go_back(page)
            expect(page.get_by_role("dialog", name="Leave this match?")).to_be_visible()
            press(page, choice, "dialog")
        page.locator(".lobby").wait_for()
        expect(page).to_have_url(self.url)
        # No entries have piled up on the way.
        go_back(page)
        expect(page).to_have_url("about:blank")

    def test_back_stays_in_the_site_for_a_guest_who_came_by_link(self):
        host = self.visit("Ada")
        page = self.visit("Bo", url=f"{self.url}#{self.open_room(host, 'tictactoe')}")
        page.locator(".room").wait_for()
        go_back(page)
        page.locator(".lobby").wait_for()
        expect(host.locator(".seats .avatar")).to_have_count(1)
