"""Every screen at the smallest sizes, with the longest names and a full room.

Set SCREENSHOTS to a folder to have a picture of each.
"""

import os
from pathlib import Path

import msgspec
from playwright.sync_api import expect

from tests.e2e.browser_script import GAMES, WELCOME, ScriptedCase, error, room, seat, tournament
from tests.e2e.chromium import PHONE, press, settle
from twistedgames.engine.match import Match
from twistedgames.games import nimmt, pong, shooter, tictactoe

FAULTS = Path(__file__).with_name("layout.js").read_text()
NAMES = [f"Wolfeschlegelsteinhausenberger{number:02}" for number in range(64)]
OPTIONS = [
    {"name": f"o{number}", "title": f"Seconds to think in round {number}", "default": 5}
    for number in range(9)
]
WORD = {"type": "string"}
PARTY = {
    **GAMES[0],
    "name": "party",
    "title": "The big party game",
    "max_seats": 64,
    "how_to_play": "\n".join(["Guess the word before anyone else does. " * 6] * 4),
    "options": [
        {"name": "words", "title": "Words", "default": "", "secret": True},
        *({**option, "minimum": 1, "maximum": 9} for option in OPTIONS),
    ],
    "action": {
        "anyOf": [
            {
                "type": "object",
                "properties": {"type": {"enum": [verb]}, "word": WORD, "reason": WORD},
            }
            for verb in ("guess", "accuse", "trade", "bluff")
        ]
    },
}
CROWDED = {
    **WELCOME,
    "name": NAMES[0],
    "server": "The attic at number 12",
    "games": [*GAMES, PARTY, {**PARTY, "name": "sides", "teams": 2, "drop_in": True}],
    "chat_logged": True,
}
RESULTS = [
    {"seat": index, "name": name, "rank": 64 - index, "score": 1000 * index, "helped": index > 62}
    | {"rating": 1500, "rating_change": index - 32, "team": index % 2}
    for index, name in enumerate(NAMES)
]
STATS = {
    "matches": 12,
    "players": [
        {"name": name, "wins": 10, "defeats": 2, "last_score": 63000, "total_score": 756000}
        for name in NAMES
    ],
    "mean_score": 31500,
    "most_defeats": NAMES[:2],
    "fewest_defeats": NAMES[2:4],
    "last_seconds": 600,
    "total_seconds": 7200,
}
CHAT = {"type": "chat", "name": NAMES[1], "member": "8", "text": "so very long " * 38}
NOTICE = {"type": "notice", "text": "While you were away, a bot played 104 for you."}


def full(game, count, **fields):
    seats = [
        seat(name, member=str(7 + index), ready=index > 0, helped=index == 1)
        for index, name in enumerate(NAMES[:count])
    ]
    members = [
        {"member": each["member"], "name": each["name"], "seat": index}
        for index, each in enumerate(seats)
    ]
    return room(**{"game": game, "seats": seats, "members": members, "spectators": 200, **fields})


def opening(game, count, viewer=0):
    """The room and the first state of a real match."""
    match = Match(game, count, game.options(), b"pin")
    options = msgspec.to_builtins(game.options())
    turn = {"ask": 1 if viewer == 0 else None, "waiting": [0], "deadline": 45}
    state = {"type": "state", "step": 0, "view": msgspec.to_builtins(match.view(viewer))}
    state |= {"ask": None, "acks": [0] * count} if match.ticking else turn
    return full(game.name, count, phase="playing", options=options, seat=viewer), state


class Screens:
    def show(self, *replies):
        kind = {**PHONE, "viewport": dict(zip(("width", "height"), self.size, strict=True))}
        self.page = self.greeted_with(*replies, kind=kind, welcome=CROWDED)
        return self.page

    def check(self, name, *in_sight):
        """Every control can be reached and all text read. Those `in_sight` need no scrolling."""
        if folder := os.environ.get("SCREENSHOTS"):
            self.page.screenshot(path=f"{folder}/{self.size[0]}-{name}.png")
        if faults := self.page.evaluate(FAULTS, in_sight):
            self.fail(f"{name}: {'; '.join(faults)}")

    def check_dialog(self, opener, name, within="body"):
        press(self.page, opener, within)
        self.page.locator("dialog").get_by_role("button", name="Close").wait_for()
        self.check(name)
        self.page.keyboard.press("Escape")
        expect(self.page.locator("dialog")).to_have_count(0)

    def check_with_news_and_chat(self, name, *in_sight):
        self.check(name, ".status", *in_sight)
        for message in (CHAT, NOTICE):
            self.say(message)
            expect(self.page.locator(".toast")).to_contain_text(message["text"][:20])
            self.check(f"{name}-{message['type']}", ".status", ".toast", *in_sight)
        press(self.page, "Chat (Enter)")
        self.check(f"{name}-drawer", ".chat input", ".chat button", *in_sight)
        press(self.page, "Close the chat")
        expect(self.page.locator(".chat")).to_be_hidden()

    def test_the_check_notices_what_is_covered_out_of_reach_or_cut_off(self):
        page = self.show(full("tictactoe", 2))
        for selector, style, fault in (
            ("#toasts", "position: fixed; inset: 0", "covered"),
            ("main", "overflow: hidden", "out of reach"),
            (".about b", "width: 3em; overflow: hidden; white-space: nowrap", "cut off"),
        ):
            element = page.locator(selector).first
            element.evaluate("(element, style) => void (element.style.cssText = style)", style)
            self.assertIn(fault, " ".join(page.evaluate(FAULTS, [])))
            element.evaluate("(element) => void (element.style.cssText = '')")

    def test_the_lobby_and_the_new_room_dialog(self):
        page = self.show()
        row = {"game": "party", "phase": "over", "players": 63, "max_seats": 64, "spectators": 200}
        rooms = [{**row, "room": f"KXQ{n}", "host": NAMES[n]} for n in range(3)]
        cup = {"code": "WXY2", "game": "party", "format": "knockout", "phase": "waiting"}
        cup |= {"organiser": NAMES[1], "entrants": 128}
        people = [{"member": name, "name": name, "game": "party"} for name in NAMES[:60]]
        self.say({"type": "people", "people": people, "total": 200})
        self.say({"type": "rooms", "rooms": rooms, "total": 3, "tournaments": [cup]})
        expect(page.locator(".rooms li")).to_have_count(4)
        self.check("lobby", "header button")
        self.check_dialog("How to play The big party game", "rules", within="[data-game=party]")
        press(page, "New tournament")
        page.locator("dialog select").first.select_option("party")
        self.check("new-tournament")
        press(page, "Cancel")
        press(page, "New room", "[data-game=party]")
        self.answers["create"] = [error("server_full", "This server has its limit of 2000 rooms.")]
        press(page, "Create")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        self.check("new-room")

    def test_the_door(self):
        page = self.show()
        self.answers["transfer"] = [{"type": "transfer", "code": "CFGH2679", "seconds": 300}]
        page.locator(".me").click()
        self.check_dialog("Play on another device too", "transfer")
        page.locator(".me").click()
        press(page, "Change your name")
        self.check("door", "input", "button")
        press(page, "I have a code from another device")
        self.check("door-code", "input", "button.primary")

    def test_a_paused_match_and_a_lost_connection(self):
        playing, state = opening(pong.game, 2)
        playing["seats"][1]["connected"] = False
        page = self.show({**playing, "phase": "paused"}, state)
        expect(page.locator(".paused")).to_contain_text(NAMES[1])
        self.cut_off(page)
        self.check("paused", ".paused .sheet", ".offline")

    def test_the_records(self):
        page = self.show()
        record = {"match": 1, "game": "party", "started": 1.8e9, "seconds": 3599, "seat": None}
        record["results"] = RESULTS
        standings = [{"rank": 100, "name": name, "value": 1234, "matches": 999} for name in NAMES]
        lines = [{"step": 1, "text": f"{NAMES[0]} accuses {NAMES[1]}", "seconds": 3}]
        self.answers = {
            "history": [{"type": "history", "matches": [record], "more": True}],
            "leaderboard": [
                {"type": "leaderboard", "game": "tictactoe", "by": "rating", "standings": standings}
            ],
            "story": [{"type": "story", "record": record, "lines": lines, "rest": 1}],
        }
        press(page, "Records")
        page.locator(".rooms li").scroll_into_view_if_needed()
        self.check("records", "header button")
        press(page, "Story")
        page.locator(".story").wait_for()
        self.check("story", "header button")

    def test_a_full_room(self):
        self.show(full("party", 64, stats=STATS))
        self.check_with_news_and_chat("room", ".controls button")
        self.check_dialog(f"Manage {NAMES[1]}", "member")
        sides = full(
            "sides",
            63,
            scores=[{"member": "7", "name": NAMES[0], "points": 99, "matches": 40, "wins": 30}],
        )
        for index, each in enumerate(sides["seats"][:60]):
            each["team"] = index % 2
        self.say(sides)
        self.page.locator(".side").first.wait_for()
        self.check("teams", ".controls button")

    def test_a_tournament(self):
        page = self.show()
        called = full("pong", 2, room="WXY21", tournament="WXY2", host_member=None)
        for name, replies, *in_sight in (
            ("entering", [tournament(NAMES, played=None)], ".controls button"),
            ("tables", [tournament(NAMES[:18], table=4, played=5)], ".next h2"),
            ("league", [tournament(NAMES[:5], "league", played=5)], ".next h2"),
            ("knockout", [tournament(NAMES[:16]), called], ".next button"),
        ):
            self.say(*replies)
            settle(page)
            self.check(name, *in_sight)
        page.locator("[data-match='1']").click()
        self.check("fixture")
        press(page, "Decide the result")
        self.check("correction")

    def test_a_room_with_bots_and_free_seats(self):
        seats = [seat(NAMES[0], ready=True), seat(NAMES[1], bot=True, level="easy", ready=True)]
        self.show(full("party", 0, seats=seats))
        self.check("bots", ".controls button")

    def test_a_spectator(self):
        self.show(*opening(tictactoe.game, 2, viewer=None)).locator(".board").wait_for()
        expect(self.page.locator(".toast")).to_have_count(0)
        self.check_with_news_and_chat("watching", ".watching", ".square")

    def test_tictactoe(self):
        self.show(*opening(tictactoe.game, 2)).locator(".board").wait_for()
        self.check_with_news_and_chat("tictactoe", ".asked", ".square")
        self.check_dialog("Rules, players and link", "menu")

    def test_the_real_time_games(self):
        for game in (pong.game, shooter.game):
            self.show(*opening(game, game.seats[-1])).locator("canvas").wait_for()
            self.check_with_news_and_chat(game.name, "canvas")

    def test_6_nimmt(self):
        playing, state = opening(nimmt.game, 10)
        playing["options"]["max_deals"] = 10
        page = self.show(playing, state)
        page.locator(".hand .card").first.tap()
        self.check_with_news_and_chat("nimmt", ".hand .card", ".row", ".words")
        self.say({**state, "ask": None, "view": {**state["view"], "choosing": "row", "chooser": 1}})
        expect(page.locator(".words")).to_contain_text(f"{NAMES[1]} must take a row")
        self.check("nimmt-narration", ".hand .card", ".words")
        self.say({"type": "notice", "text": "Pizza is here. " * 3, "announcement": True})
        page.locator(".announcement").wait_for()
        self.check("nimmt-announcement", ".hand .card", ".row", ".announcement button")

    def test_the_plain_view_and_the_results_of_64(self):
        view = {"round": 3, "clue": "A long way from home", "scores": list(range(64))}
        state = {"type": "state", "step": 0, "view": view, "ask": 1, "waiting": [0], "deadline": 9}
        page = self.show(full("party", 64, phase="playing"), state)
        page.locator(".plain").wait_for()
        self.check("plain", ".view dd:first-of-type")
        over = {"type": "over", "match": 1, "seat": None, "results": RESULTS}
        self.say(over, full("party", 64, phase="over", stats=STATS))
        page.locator(".results").wait_for()
        self.check("results", ".results h2", ".results button")
        press(page, "Chat (Enter)")
        self.check("results-drawer", ".chat input")


class NarrowTests(Screens, ScriptedCase):
    size = (320, 553)


class KeyboardOpenTests(Screens, ScriptedCase):
    size = (390, 420)


class SidewaysTests(Screens, ScriptedCase):
    size = (844, 340)
