"""An evening in Chromium, against a real daemon: a group, a tournament and the big screen.

Set SCREENSHOTS to a folder to have pictures of it.
"""

import csv
import os

from playwright.sync_api import expect

from tests.browsers.small_screens import CROWDED, NAMES, PARTY, RESULTS, STATS, full, opening
from tests.e2e.browser_script import WELCOME, ScriptedCase, tournament
from tests.e2e.chromium import PHONE, BrowserCase, known, press
from tests.e2e.harness import CLI, Daemon, Process, Socket, scratch
from twistedgames.games import nimmt

PROJECTOR = {"viewport": {"width": 1280, "height": 720}}
QUESTIONS = "Question;A;B;Correct\r\nIs <b>this</b> a café?;Yes;No;A\r\n"
# The names in a bracket, how many of its matches overlap or lie outside, and its letters' size.
MEASURE = """() => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const [frame, ...boxes] = all(".display, .fixture").map((each) => each.getBoundingClientRect());
  const meet = (a, b) =>
    a !== b && a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;
  return {
    names: all(".slot:not(.unknown) .name").map((each) => each.textContent),
    overlaps: boxes.filter((a) => boxes.some((b) => meet(a, b))).length,
    outside: boxes.filter((box) => box.right > frame.right || box.bottom > frame.bottom).length,
    letters: parseFloat(getComputedStyle(all(".slot")[0]).fontSize),
  };
}"""


def picture(page, name):
    if folder := os.environ.get("SCREENSHOTS"):
        page.screenshot(path=f"{folder}/evening-{name}.png")


class EveningTests(BrowserCase):
    def friend(self, name, code):
        friend = Socket(self, self.daemon.port)
        friend.hello(name)
        friend.send("join", room=code)
        return friend

    def big_screen(self, path):
        page = self.device(PROJECTOR).new_page()
        page.goto(self.url + path)
        return page

    def test_a_knockout_from_its_creation_to_the_records(self):
        state_dir = scratch(self)
        self.serve(state_dir=state_dir)
        olga = self.visit("Olga")
        press(olga, "New tournament")
        olga.locator("dialog select").first.select_option("tictactoe")
        press(olga, "Create")
        code = olga.inner_text(".share .code")
        screen = self.big_screen(f"screen/{code.lower()}")
        ada = self.visit("Ada", self.device(PHONE), f"{self.url}#{code}")
        expect(ada.locator(".controls")).to_contain_text("You have entered.")
        bo = self.friend("<b>Bo</b>", code)
        bo.until("tournament")
        cy = self.friend("Cy", code)
        expect(screen.locator(".chips li")).to_have_text(["Ada", "<b>Bo</b>", "Cy"])
        screen.locator(".qr").evaluate("picture => picture.decode()")
        picture(screen, "entering")
        # The organiser's address has the code too, and must not enter them.
        olga.reload()
        press(olga, "Start")

        expect(ada.locator(".next")).to_contain_text("Final: you play the winner of match 2")
        expect(ada.locator(".next")).to_contain_text("It starts when match 2 is over.")
        for friend in (bo, cy):
            friend.until("room")
            friend.send("ready")
        press(ada, "Watch")
        ada.locator(".board").wait_for()
        bo.send("chat", text="psst")
        bo.send("act", ask=bo.until("state")["ask"], action={"row": 1, "col": 1})
        expect(screen.locator(".square .mark")).to_have_count(1)
        self.assertNotIn("psst", screen.content())
        picture(screen, "live")
        cy.send("leave")
        expect(ada.locator(".next h2")).to_have_text("Final: you play <b>Bo</b>")
        expect(screen.locator(".outcome h2")).to_have_text("<b>Bo</b> wins")
        picture(screen, "result")

        ports = ("--port", self.daemon.port, "--web-port", self.web_port)
        self.daemon.process.kill()
        expect(screen.locator(".announcement")).to_have_text("Reconnecting…")
        self.daemon = Daemon(self, *ports, state_dir=state_dir)
        olga.locator(".offline").wait_for(state="detached")
        olga.locator("[data-match='2']").click()
        press(olga, "Correct the result")
        press(olga, "Cy", "dialog")
        press(olga, "Save")
        expect(ada.locator(".next h2")).to_have_text("Final: you play Cy")
        press(ada, "Ready")
        expect(ada.locator(".next")).to_contain_text("The others have")
        picture(olga, "organiser")
        press(olga, "Withdraw Cy")
        press(olga, "Withdraw", "dialog")
        expect(ada.locator(".next h2")).to_have_text("You finished 1st of 3.")
        expect(screen.locator(".champion")).to_have_text("Ada wins")
        picture(screen, "champion")
        press(ada, "Leave (Esc)")
        press(ada, "Records")
        press(ada, "Open")
        expect(ada.locator("[data-match='3'] .through .name")).to_have_text("Ada")

    def test_a_group_changes_its_game_and_its_host_is_in_charge(self):
        self.serve()
        ada, bo = self.against_friend("tictactoe")
        code = bo.until("room", phase="playing")["room"]
        screen = self.big_screen(f"screen?room={code}")
        for cell in range(3):
            ada.locator(".square").nth(cell).click()
            while cell < 2 and not (state := bo.until("state"))["ask"]:
                pass
            if cell < 2:
                bo.send("act", ask=state["ask"], action={"row": 1, "col": cell})
                expect(ada.locator(".square .mark:not(.ghost)")).to_have_count(2 * cell + 2)
        expect(ada.locator(".results tr.you .gain")).not_to_have_text("+0")
        press(ada, "Back to the room")
        ada.get_by_label("Play next").select_option("quiz")
        bo.until("room", room=code, game="quiz")
        expect(screen.locator("tbody tr").first).to_have_text("1Ada113")

        def bring(text, encoding):
            file = {"name": "q.csv", "mimeType": "text/csv", "buffer": text.encode(encoding)}
            ada.locator("[type=file]").set_input_files(file)

        bring(QUESTIONS + "And this?;Yes;No;Z\r\n", "utf-8-sig")
        expect(ada.locator(".secret .fault")).to_contain_text("Line 3")
        picture(ada, "refused")
        bring("x" * 70_000, "utf-8")
        expect(ada.locator(".secret .fault")).to_contain_text("70,000 bytes")
        bring(QUESTIONS, "utf-16")
        bo.until("room", secrets={"questions": len(QUESTIONS)})
        picture(screen, "room")

        press(ada, "Manage Bo")
        press(ada, "Mute", "dialog")
        expect(ada.locator(".seats").first).to_contain_text("muted")
        bo.send("chat", text="boo")
        bo.until("error", code="muted")
        press(ada, "Ready")
        press(ada, "Start now")
        expect(screen.locator(".stage")).to_contain_text("Is <b>this</b> a café?")
        # The quiz's own invitation leads to the client, and not to another big screen.
        expect(screen.locator(".join b")).to_have_text(self.url.split("/")[2])
        expect(screen.locator(".qr:visible")).to_have_count(1)
        picture(screen, "quiz")

        cy = self.visit("Cy", self.device(PHONE))
        expect(cy.locator(".chips")).to_contain_text("Ada Quiz")
        press(cy, "Watch", f"[data-room='{code}']")
        press(cy, "Take a seat")
        expect(cy.locator(".watching")).to_have_count(0)
        self.assertEqual(known(cy, "client.match.seat"), 1)
        press(ada, "Rules, players and link")
        press(ada, "Lock the room")
        press(ada, "Manage Cy")
        press(ada, "Remove from the room")
        press(ada, "Remove")
        cy.locator(".lobby").wait_for()
        self.friend("Di", code).until("error", code="locked")

    def test_one_player_pauses_is_told_moves_and_saves_the_records(self):
        self.serve("--name", "attic")
        ada = self.visit("=Ada")
        bo = self.friend("Bo", self.open_room(ada, "pong", points=99))
        bo.send("ready")
        press(ada, "Ready")
        bo.until("state")
        bo.send("leave")
        press(ada, "Back to the room")
        press(ada, "+ Easy bot")
        press(ada, "Rematch")
        screen = self.big_screen("screen")
        screen.locator(".pane canvas").wait_for()
        ada.keyboard.press("p")
        expect(screen.locator(".cover")).to_have_text("Paused")
        Process(self, [*CLI, "admin", "--state-dir", self.daemon.state_dir, "say", "Pizza!"]).wait()
        expect(screen.locator(".announcement")).to_contain_text("Pizza!")
        picture(screen, "server")
        ada.reload()
        expect(ada.locator(".announcement")).to_contain_text("Pizza!")
        press(ada, "OK")
        expect(ada.locator(".announcement")).to_have_count(0)
        press(ada, "Resume")
        expect(screen.locator(".cover")).to_have_count(0)
        press(ada, "Leave (Esc)")
        press(ada, "Leave", "dialog")
        expect(screen.locator(".way-in h2")).to_have_text("Scan to play")

        ada.locator(".me").click()
        press(ada, "Play on another device too")
        ada.locator(".qr").evaluate("picture => picture.decode()")
        code, player = ada.inner_text(".code"), known(ada, "client.welcome.player")
        phone = self.device(PHONE).new_page()
        phone.goto(f"{self.url}#transfer=WRONG")
        press(phone, "Be that player")
        phone.get_by_role("alert").wait_for()
        phone.get_by_label("The code from").fill(code.lower())
        press(phone, "Be that player")
        phone.locator(".lobby").wait_for()
        phone.reload()
        press(phone, "Records")
        self.assertEqual(known(phone, "client.welcome.player"), player)
        with phone.expect_download() as download:
            press(phone, "Save the history as CSV")
        with download.value.path().open(encoding="utf-8-sig") as file:
            self.assertIn("'=Ada", [cell for row in csv.reader(file) for cell in row])


class ProjectorTests(ScriptedCase):
    def big_screen(self, code):
        def answer(url, message):
            return [WELCOME] if message["type"] == "hello" else None

        page = self.scripted_device(answer, PROJECTOR).new_page()
        page.clock.install()
        page.goto(f"{self.url}screen/{code}")
        page.locator(".big-screen").wait_for()
        return page

    def assertInSight(self, page, *selectors):
        for selector in selectors:
            expect(page.locator(selector).last).to_be_in_viewport(ratio=0.99)

    def test_the_ways_in_need_no_scrolling(self):
        welcome = {**CROWDED, "games": [{**PARTY, "name": f"game{n}"} for n in range(12)]}
        page = self.greeted_with(kind=PHONE, welcome=welcome)
        self.assertInSight(page, "[name=code]")
        page = self.greeted_with(kind=PROJECTOR, welcome=welcome)
        self.assertInSight(page, "[name=code]", ":text('New tournament')", ":text('Big screen')")
        self.say(full("game0", 24))
        self.assertInSight(page, ".qr", ".share .buttons", ":text('Play next')", ".controls")

    def test_whoever_comes_from_the_queue_is_not_offered_a_rematch(self):
        stats = {**STATS, "players": STATS["players"][2:4]}
        page = self.greeted_with(full("tictactoe", 2, phase="over", stats=stats), welcome=CROWDED)
        expect(page.locator(".controls button")).to_have_text("Ready")

    def test_the_big_screen_cuts_off_no_score(self):
        page = self.big_screen("KXQ7")
        scores = [
            {"member": name, "name": name, "points": 9, "matches": 4, "wins": 3} for name in NAMES
        ]
        self.say(full("tictactoe", 24, seat=None, scores=scores))
        self.assertInSight(page, ".chips li", "tbody tr")
        self.say(*opening(nimmt.game, 10, viewer=None))
        page.locator(".pane").wait_for()
        self.say({"type": "over", "match": 1, "seat": None, "results": RESULTS[-10:]})
        self.assertInSight(page, ".outcome")

    def test_a_league_ends_on_the_top_of_its_table(self):
        page = self.big_screen("WXY2")
        page.clock.pause_at(page.evaluate("Date.now()") / 1000 + 9)
        self.say(tournament(NAMES[:20], "league", table=4, played=99))
        page.locator(".champion").wait_for()
        self.assertEqual(page.locator("tbody td").first.inner_text(), "1")

    def test_the_big_screen_shows_every_entrant_in_turn_and_large_enough(self):
        page = self.big_screen("WXY2")
        for count, table in ((2, 2), (5, 2), (24, 2), (65, 2), (128, 2), (13, 4), (128, 4)):
            names = [f"Entrant {number}" for number in range(count)]
            drawn = tournament(names, table=table, game=f"{count}-{table}")
            # While none is playing, no other connection opens to watch it.
            self.say(
                {
                    **drawn,
                    "matches": [
                        each | {"phase": "due"} if each["room"] else each
                        for each in drawn["matches"]
                    ],
                }
            )
            expect(page.locator("h1")).to_contain_text(f"{count}-{table}")
            picture(page, f"bracket-{count}-{table}")
            shown = set()
            for _ in range(9):
                seen = page.evaluate(MEASURE)
                self.assertEqual((seen["overlaps"], seen["outside"]), (0, 0), count)
                self.assertGreater(seen["letters"], 720 / 40, count)
                if (shown := shown | set(seen["names"])) == set(names):
                    break
                page.clock.fast_forward(8000)
            self.assertEqual(shown, set(names))
