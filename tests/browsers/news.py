"""Players are told what happened: who watches, whom a bot played for, and how the match ended."""

from playwright.sync_api import expect

from tests.e2e.browser_script import ScriptedCase, room, seat
from tests.e2e.chromium import PHONE, press

BLUE, ORANGE = "rgb(100, 200, 255)", "rgb(255, 150, 100)"


def state(*cells, **fields):
    board = [[*cells, *[None] * 9][start : start + 3] for start in (0, 3, 6)]
    view = {"board": board, "line": [], "turn": 0}
    return {"type": "state", "step": len(cells), "view": view, "ask": None, **fields}


def over(mine, *results, match=1):
    results = [{"seat": index, "score": 40, **result} for index, result in enumerate(results)]
    return {"type": "over", "match": match, "seat": mine, "results": results}


class NewsTests(ScriptedCase):
    def test_whoever_is_left_out_is_told_and_keeps_being_told(self):
        page = self.greeted_with(room(), kind=PHONE)
        expect(page.locator(".watching")).to_have_count(0)
        self.say(room(phase="playing", seat=None), state(waiting=[0], deadline=45))
        expect(page.locator("#toasts")).to_have_text("You are watching this room.")
        page.locator(".board").wait_for()
        expect(page.locator(".watching")).to_be_in_viewport()
        self.say(room(phase="over", seat=None))
        expect(page.locator(".controls")).to_contain_text("You are watching.")
        expect(page.locator(".watching")).to_be_in_viewport()

    def test_a_helped_seat_is_marked_and_the_notice_is_kept(self):
        page = self.greeted_with(room(phase="playing"), state())
        page.locator(".board").wait_for()
        self.say(room(phase="playing", seats=[seat("Ada"), seat("Bo", helped=True)]))
        expect(page.locator(".tictactoe li")).to_have_text(["Ada you", "Bo+bot"])
        expect(page.locator("#toasts")).to_have_text("A bot has played for Bo.")
        self.say({"type": "notice", "text": "A bot played 96 for you."})
        expect(page.locator("#toasts")).to_have_text("A bot played 96 for you.")
        expect(page.locator(".log li")).to_have_text(["A bot played 96 for you."])

    def test_chat_takes_the_colour_of_its_member_and_not_of_its_name(self):
        page = self.greeted_with(room())
        for member in ("7", "8", "9"):
            self.say({"type": "chat", "name": "Ada", "member": member, "text": "hi"})
        names = page.locator(".log b")
        expect(names).to_have_count(3)
        colours = names.evaluate_all("names => names.map(({style}) => style.color)")
        self.assertEqual(colours, [BLUE, ORANGE, ""])

    def test_the_last_position_has_the_seats_of_its_match(self):
        # Bo has left since, so Ada now has the first seat.
        results = over(1, {"name": "Bo", "rank": 1, "helped": True}, {"name": "Ada", "rank": 2})
        page = self.greeted_with(room(seats=[seat("Ada")]), state(0, 0, 0, 1, 1), results)
        expect(page.locator(".results h2")).to_have_text("Bo wins")
        expect(page.locator(".tictactoe li")).to_have_text(["Bo+bot", "Ada you"])
        expect(page.locator(".square .mark")).to_have_count(5)
        press(page, "Back to the room")
        page.reload()
        page.locator(".screen").wait_for()
        self.say({"type": "notice", "text": "That was all."})
        expect(page.locator(".room .log")).to_contain_text("That was all.")

    def test_a_team_wins_or_loses_together(self):
        page = self.greeted_with(room(phase="over"))
        left = {"name": "Bo", "rank": 2, "forfeit": True, "won": False}
        for match, won, headline in ((1, False, "You lose."), (2, True, "You win!")):
            self.say(over(0, {"name": "Ada", "rank": 1, "won": won}, left, match=match))
            expect(page.locator(".results h2")).to_have_text(f"{headline} 40 points")
        expect(page.locator(".results td:first-child")).to_have_text(["Won", "Lost"])

    def test_statistics_leave_out_what_says_nothing(self):
        ada = {"name": "Ada", "wins": 0, "defeats": 0, "last_score": 40, "total_score": 40}
        stats = {"matches": 1, "players": [ada], "mean_score": 40, "most_defeats": []}
        stats |= {"fewest_defeats": [], "last_seconds": 13, "total_seconds": 13}
        page = self.greeted_with(room(stats=stats))
        expect(page.locator(".facts div")).to_have_text(["Last match13 s"])
