"""The browser client against a scripted socket, for what a daemon seldom says."""

from playwright.sync_api import expect

from tests.e2e.browser_script import WELCOME, ScriptedCase, redirect, room
from tests.e2e.chromium import press, settle, wait_until
from twistedgames.wire import replies as r

ROOM = room()


class ScriptedTests(ScriptedCase):
    def test_a_password_is_asked_for_and_used_again_after_a_drop(self):
        def answer(url, message):
            if message["type"] == "hello":
                right = message["password"] == "sesame"
                return [WELCOME if right else r.Error("bad_password", "Wrong password.")]
            return None

        page = self.scripted(answer)
        page.get_by_label("password").fill("guess")
        press(page, "Enter")
        expect(page.get_by_role("alert")).to_have_text("Wrong password.")
        page.get_by_label("password").fill("sesame")
        press(page, "Enter")
        expect(page.locator(".motd")).to_have_text("<i>Pizza</i> at nine")

        self.sockets[-1].close()
        page.locator(".offline").wait_for(state="attached")
        page.locator(".offline").wait_for(state="detached")
        hello = self.said("hello")[-1]
        self.assertEqual((hello["key"], hello["password"]), ("secret", "sesame"))

    def test_a_redirect_is_followed_and_a_loop_is_not(self):
        def answer(url, message):
            match message:
                case {"type": "hello"}:
                    return [WELCOME]
                case {"type": "join", "room": "KXQ7"}:
                    return [ROOM if url == "ws://two.test:7480/ws" else redirect("two.test")]
                case {"type": "join"}:
                    return [redirect("three.test")]

        page = self.scripted(answer)
        page.get_by_label("Room code").fill(" kxq7 ")
        press(page, "Go")
        expect(page.locator(".share .code")).to_have_text("KXQ7")
        self.assertEqual([hello["key"] for hello in self.said("hello")], [None, "secret"])

        page.evaluate("location.hash = 'LOOP'")
        expect(page.get_by_role("alert")).to_contain_text("keep sending you")
        self.assertEqual(len(self.sockets), 2 + 8)

    def test_the_leaderboard_and_a_matchs_story(self):
        results = [r.Result(0, "Ada", 1, 1), r.Result(1, "Bo", 2, 0)]
        records = [r.MatchRecord(n, "tictactoe", 1.8e9, 75, results, seat=n % 2) for n in (42, 41)]

        def answer(url, message):
            match message:
                case {"type": "hello"}:
                    return [WELCOME]
                case {"type": "leaderboard", "game": game}:
                    return [r.Leaderboard(game, "rating", [r.Standing(1, "Ada", 1234, 2, True)])]
                case {"type": "history", "before": 42}:
                    return [r.History(records[1:])]
                case {"type": "history"}:
                    return [r.History(records[:1], more=True)]
                case {"type": "story", "match": 41, "start": 1}:
                    return [r.MatchStory(records[1], [r.StoryLine(2, "Bo leaves", 75)])]
                case {"type": "story", "match": 41}:
                    return [r.MatchStory(records[1], [r.StoryLine(1, "Ada moves", 2)], rest=1)]

        page = self.scripted(answer)
        press(page, "Records")
        expect(page.locator("tr.you td")).to_have_text(["1", "Ada", "2", "1234"])
        press(page, "Older matches")
        expect(page.locator(".rooms b")).to_contain_text(["You win!", "Ada wins"])
        press(page, "Story", ".rooms li:last-child")
        press(page, "Read on")
        expect(page.locator(".story li")).to_have_text(["0:02Ada moves", "1:15Bo leaves"])

    def test_what_crossed_a_hand_over_is_said_again_and_what_did_not_is_not(self):
        page = self.greeted_with(ROOM)
        self.deaf = True
        for text in ("taken", "crossed"):
            page.get_by_label("Chat message").fill(text)
            page.keyboard.press("Enter")
        press(page, "Ready")
        wait_until(page, lambda: self.said("ready"))
        taken = [message.get("text") for _, message in self.heard].index("taken") + 1
        self.heard.clear()
        self.deaf = False
        self.say(redirect("two.test", taken=taken))
        wait_until(page, lambda: self.said("ready"))
        self.assertEqual(self.said("chat"), [{"type": "chat", "text": "crossed"}])
        expect(page.get_by_label("Chat message")).to_have_value("")

    def test_a_daemon_that_is_gone_is_asked_for_its_health_and_not_dialled(self):
        page, knocks = self.greeted_with(), []
        page.on("request", lambda request: knocks.append(request.url))
        self.cut_off(page)
        wait_until(page, lambda: len(knocks) >= 2)
        self.assertEqual((knocks[:2], len(self.sockets)), ([f"{self.url}healthz"] * 2, 1))
        # One that is draining, say, may still have our seat.
        page.route("**/healthz", lambda route: route.fulfill(status=503))
        page.locator(".offline").wait_for(state="detached")

    def test_only_changed_files_make_a_page_reload(self):
        page = self.greeted_with(ROOM)
        page.evaluate("window.old = true")
        self.cut_off(page)
        with page.expect_response("**/edition.txt"):
            self.mend(page)
        settle(page)
        self.assertTrue(page.evaluate("window.old"))

        page.route("**/edition.txt", lambda route: route.fulfill(body="another"))
        with page.expect_event("load"):
            self.sockets[-1].close()
        expect(page.locator(".share .code")).to_have_text("KXQ7")
        self.assertEqual(self.said("hello")[-1]["key"], "secret")

    def test_a_version_error_brings_one_reload_and_is_then_shown(self):
        page = self.scripted(lambda *_: [r.Error("bad_protocol", "Too old.")])
        wait_until(page, lambda: len(self.said("hello")) == 2)
        expect(page.get_by_role("alert")).to_have_text("Too old.")
