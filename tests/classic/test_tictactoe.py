from websockets.frames import Frame, Opcode

from tests.classic.clients import DoorCase, Page


class TicTacToeTests(DoorCase):
    door = "tictactoe"

    def pair(self):
        return self.arrive(Page()), self.arrive(Page())

    def play(self, pages, cells):
        for turn, (row, col) in enumerate(cells.split()):
            pages[turn % 2].click(f"P#{row}#{col}")
            self.world.run()

    def assertShown(self, page, messages):
        self.world.run()
        self.assertEqual(" ".join(page.messages), messages)

    def test_a_win(self):
        first, second = pages = self.pair()
        self.play(pages, "00 10 01 11 02")
        self.assertShown(first, "W P D#0#0#1 O D#1#0#2 P D#0#1#1 O D#1#1#2 P D#0#2#1 V")
        self.assertShown(second, "O D#0#0#1 P D#1#0#2 O D#0#1#1 P D#1#1#2 O D#0#2#1 L")
        self.assertEqual([(page.closed, page.close_code) for page in pages], [(True, 1000)] * 2)
        self.assertEqual(self.world.server.rooms, {})

    def test_a_draw_ends_on_a_neutral_status(self):
        pages = self.pair()
        self.play(pages, "00 01 02 11 10 12 21 20 22")
        for page in pages:
            self.assertEqual((page.messages[-3:], page.close_code), (["D#2#2#1", "W", "T"], 1000))

    def test_a_forfeit_is_a_victory_for_the_other(self):
        first, second = self.pair()
        self.drop(first)
        self.assertShown(second, "O V")

    def test_the_next_arrival_takes_the_place_of_one_who_left(self):
        self.drop(self.arrive(Page()))
        pages = [*self.pair(), *self.pair(), self.arrive(Page())]
        self.assertEqual(["".join(page.messages) for page in pages], ["WP", "O", "WP", "O", "W"])

    def test_against_an_ordinary_client(self):
        [ada] = self.room("tictactoe", "Ada")
        page = self.arrive(Page())
        self.assertShown(page, "W")
        ada.say("ready")
        ada.act(row=0, col=2)
        page.click("P#2#1")
        self.assertShown(page, "W O D#0#2#1 P D#2#1#2 O")
        self.assertEqual(ada.state["view"]["board"][2], [None, 1, None])

    def test_bad_moves_are_ignored_without_a_new_prompt_or_a_log_line(self):
        first, second = pages = self.pair()
        self.play(pages, "11")
        logged = len(self.world.log)
        first.click("P#0#0")
        for text in ("P#1#1", "P#3#0", "P#0", "p#0#0", "P#0#0#0", "P#-1#0", "", "P#٠#٠", "P#0#0\n"):
            second.click(text)
        second.click("P#2#2")
        second.click("P#2#0")
        self.assertShown(second, "O D#1#1#1 P D#2#2#2 O")
        self.assertEqual(len(self.world.log), logged)

    def test_a_turn_that_runs_out_is_played_and_shown(self):
        first, _ = self.pair()
        self.world.run(self.world.limits.turn_seconds + 5)
        self.assertRegex(" ".join(first.messages), r"^W P D#.#.#1 O$")

    def test_bad_frames_get_their_close_codes_and_forfeit(self):
        for data, code in (
            (Frame(Opcode.BINARY, b"P#0#0").serialize(mask=True), 1003),
            (Frame(Opcode.TEXT, b"P#0#0").serialize(mask=False), 1002),
            (Frame(Opcode.TEXT, b"P" * 5000).serialize(mask=True), 1009),
            (Frame(Opcode.TEXT, b"x").serialize(mask=True) * 2000, 1008),
        ):
            first, second = self.pair()
            first.send(data)
            self.assertShown(second, "O V")
            self.assertEqual(first.close_code, code)

    def test_only_a_page_from_nearby_may_connect(self):
        near = [None, "http://127.0.0.1:8080", "http://[::1]", "http://192.168.1.4", "http://attic"]
        for origin in [*near, "https://example.com", "http://localhost.example.com", "null"]:
            page = self.arrive(Page(origin))
            self.assertEqual(bool(page.messages), origin in near, origin)

    def test_nobody_is_left_being_told_to_move(self):
        for end in (lambda: self.the_room.close("it was closed"), lambda: self.world.stop()):
            first, _ = self.pair()
            end()
            self.assertShown(first, "W P W")
            self.assertEqual(first.close_code, 1001)

    def test_a_password_keeps_it_out(self):
        self.world.server.admission.password = "sesame"
        page = self.arrive(Page())
        self.assertEqual((page.messages, page.close_code), ([], 1008))
