"""Every screen at the smallest sizes, with the longest names and a full room.

Set SCREENSHOTS to a folder to have a picture of each.
"""

import os
from pathlib import Path

import msgspec
from playwright.sync_api import expect

from tests.e2e.browser_script import GAMES, WELCOME, ScriptedCase, error, room, seat
from tests.e2e.chromium import PHONE, press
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
    "options": [{**option, "minimum": 1, "maximum": 9} for option in OPTIONS],
    "action": {
        "anyOf": [
            {"properties": {"type": {"enum": [verb]}, "word": WORD, "reason": WORD}}
            for verb in ("guess", "accuse", "trade", "bluff")
        ]
    },
}
CROWDED = {
    **WELCOME,
    "name": NAMES[0],
    "server": "The attic at number 12",
    "games": [*GAMES, PARTY],
}
RESULTS = [
    {"seat": index, "name": name, "rank": 64 - index, "score": 1000 * index, "helped": index > 62}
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
    return room(**{"game": game, "seats": seats, "spectators": 200, **fields})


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
        self.say({"type": "rooms", "rooms": rooms, "total": 3})
        expect(page.locator(".rooms li")).to_have_count(3)
        self.check("lobby", "header button")
        press(page, "New room", "[data-game=party]")
        self.answers["create"] = [error("server_full", "This server has its limit of 2000 rooms.")]
        press(page, "Create")
        expect(page.get_by_role("alert")).to_be_in_viewport()
        self.check("new-room")

    def test_the_door(self):
        page = self.show()
        page.get_by_title("Change your name").click()
        self.check("door", "input", "button")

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

    def test_a_room_with_bots_and_free_seats(self):
        seats = [seat(NAMES[0], ready=True), seat(NAMES[1], bot=True, level="easy", ready=True)]
        self.show(full("party", 0, seats=seats))
        self.check("bots", ".controls button")

    def test_a_spectator(self):
        self.show(*opening(tictactoe.game, 2, viewer=None)).locator(".board").wait_for()
        self.check_with_news_and_chat("watching", ".watching", ".square")

    def test_tictactoe(self):
        self.show(*opening(tictactoe.game, 2)).locator(".board").wait_for()
        self.check_with_news_and_chat("tictactoe", ".asked", ".square")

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
