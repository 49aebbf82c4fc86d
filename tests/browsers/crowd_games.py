"""The quiz and the arena in Chromium, on a phone and on a projector."""

import json

from playwright.sync_api import expect

from tests.e2e.chromium import PHONE, BrowserCase, known, press, wait_until
from tests.e2e.harness import Socket

SHEET = "Is <b>this</b> bold?,yes,no,B"


class CrowdCase(BrowserCase):
    def begun(self, game, **options):
        """The host's page, and that of a phone which came late."""
        self.serve()
        host, phone = self.visit("Ada"), self.visit("Bo", self.device(PHONE))
        for page in (host, phone):
            page.wait_for_selector("[data-game]")
        create = json.dumps({"type": "create", "game": game, "options": options})
        known(host, f"client.request({create})")
        known(host, "client.request({type: 'ready'})")
        self.code = known(host, "client.room.room")
        known(phone, f"client.request({{type: 'join', room: '{self.code}'}})")
        return host, phone


class QuizTests(CrowdCase):
    def test_a_teacher_presents_and_a_pupil_answers(self):
        teacher, pupil = self.begun("quiz", questions=SHEET, seconds=300)
        press(teacher, "Just present")
        expect(teacher.locator(".quiz .join")).to_contain_text(self.code)
        expect(pupil.locator(".question")).to_have_text("Is <b>this</b> bold?")
        pupil.locator(".choice").nth(1).tap()
        expect(pupil.locator(".quiz .footer")).to_contain_text("Right! +")
        expect(teacher.locator(".votes")).to_have_text(["0", "1"])
        teacher.keyboard.press("Space")
        expect(teacher.locator(".podium bdi")).to_have_text(["Bo"])
        press(teacher, "Next")
        expect(pupil.locator(".results")).to_be_visible()

    def test_pasted_questions_apply_without_a_further_press_or_hold_the_start(self):
        self.serve()
        page = self.visit("Ada")
        press(page, "New room", "[data-game=quiz]")
        page.get_by_text("Or paste it").click()
        page.locator("textarea").fill(SHEET)
        press(page, "Create")
        expect(page.locator(".waiting .secret")).to_contain_text(f"{len(SHEET)} characters")
        page.get_by_text("Or paste it").click()
        page.locator("textarea").press_sequentially("Tea?,yes,no,Z")
        expect(page.get_by_role("alert")).to_contain_text("Line 1")
        expect(page.get_by_role("button", name="Ready", exact=True)).to_be_disabled()
        page.keyboard.press("Backspace")
        page.keyboard.press("A")
        press(page, "Ready")
        expect(page.locator(".question")).to_have_text("Tea?")

    def test_the_projector_ends_with_the_winner_and_not_with_the_teachers_place(self):
        teacher, pupil = self.begun("quiz", questions=SHEET, seconds=300)
        idler = Socket(self, self.daemon.port)
        idler.hello("Cy")
        idler.send("join", room=self.code)
        press(teacher, "Just present")
        pupil.locator(".choice").nth(1).tap()
        idler.send("act", ask=2, action={"choice": 0})
        for shown in (".votes", ".podium"):
            teacher.wait_for_selector(shown)
            teacher.keyboard.press("Space")
        expect(teacher.locator(".results")).to_contain_text("Bo wins")
        expect(teacher.locator(".results tbody tr")).to_contain_text(["Bo", "Cy"])
        expect(teacher.locator(".results tbody tr")).to_have_count(2)


class ArenaTests(CrowdCase):
    def goes(self, page, *step):
        own = "client.match.view.blobs[client.match.seat]"
        wait_until(page, lambda: known(page, f"[{own}.vx, {own}.vy]") == list(step))

    def test_keys_the_mouse_and_a_finger_steer(self):
        desk, phone = self.begun("arena", pellets=0)
        expect(desk.locator(".scoreboard bdi")).to_have_text(["Ada", "Bo"])
        box = desk.locator(".arena canvas").bounding_box()
        desk.mouse.move(box["x"] + 20, box["y"] + box["height"] / 2)
        self.goes(desk, -10, 0)
        desk.keyboard.down("s")
        self.goes(desk, 0, 10)
        desk.keyboard.up("s")
        self.goes(desk, 0, 0)

        phone.wait_for_selector(".arena")
        finger = phone.context.new_cdp_session(phone)
        for type, y, step in (("touchStart", 600, 0), ("touchMove", 520, -10), ("touchEnd", 0, 0)):
            points = [{"x": 100, "y": y}] if y else []
            finger.send("Input.dispatchTouchEvent", {"type": type, "touchPoints": points})
            self.goes(phone, 0, step)
