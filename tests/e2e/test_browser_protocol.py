"""The browser client against a scripted socket, for what a daemon seldom says."""

import json

from playwright.sync_api import expect

from tests.e2e.chromium import BrowserCase, press
from twistedgames.games import tictactoe
from twistedgames.wire import codec
from twistedgames.wire import replies as r
from twistedgames.wire.options import describe_game

GAMES = [describe_game(tictactoe.game)]
WELCOME = r.Welcome(1, "7", "secret", "attic", GAMES, "Ada", None, motd="<i>Pizza</i> at nine")
SEATS = [r.SeatInfo("Ada", False, False, True)]
ROOM = r.RoomInfo("KXQ7", "tictactoe", {}, "waiting", 0, SEATS, 0, False, 0, None, None)


def redirect(host):
    return {"type": "redirect", "host": host, "port": 7420, "url": f"http://{host}:7480/"}


class ScriptedTests(BrowserCase):
    def scripted(self, answer):
        """A page whose every message goes to `answer(url, message)`, which returns the replies."""
        self.serve()
        self.sockets, self.heard = [], []

        def connected(socket):
            def received(text):
                message = json.loads(text)
                self.heard.append((socket.url, message))
                replies = (
                    [r.Pong(message["id"])] if "id" in message else answer(socket.url, message)
                )
                for reply in replies or ():
                    socket.send(codec.encode(reply).decode())

            self.sockets.append(socket)
            socket.on_message(received)

        device = self.device()
        device.route_web_socket("**/ws", connected)
        return self.visit("Ada", device)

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
        hello = [message for _, message in self.heard if message["type"] == "hello"][-1]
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
        keys = [message["key"] for _, message in self.heard if message["type"] == "hello"]
        self.assertEqual(keys, [None, "secret"])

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
                case {"type": "history", "mine": True, "before": 42}:
                    return [r.History(records[1:])]
                case {"type": "history", "mine": True}:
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
