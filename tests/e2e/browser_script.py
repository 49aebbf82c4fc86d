"""A scripted socket in the daemon's place, for what a daemon seldom says or is slow to set up."""

import json

import msgspec

from tests.e2e.chromium import DESKTOP, BrowserCase
from twistedgames.games import bricks, nimmt, pong, shooter, tictactoe
from twistedgames.server.ports.store import SavedRoom, SavedTournament
from twistedgames.server.tournament.description import describe
from twistedgames.server.tournament.state import TournamentState
from twistedgames.wire.options import describe_game

GAMES = [
    msgspec.to_builtins(describe_game(module.game))
    for module in (tictactoe, nimmt, pong, bricks, shooter)
]
WELCOME = {
    "type": "welcome",
    "protocol": 1,
    "player": "7",
    "key": "secret",
    "server": "attic",
    "games": GAMES,
    "name": "Ada",
    "room": None,
    "motd": "<i>Pizza</i> at nine",
}


def seat(name, **fields):
    return {"name": name, "bot": False, "ready": False, "connected": True, **fields}


def room(**fields):
    return {
        "type": "room",
        "room": "KXQ7",
        "game": "tictactoe",
        "options": {},
        "phase": "waiting",
        "seat": 0,
        "seats": [seat("Ada", member="7"), seat("Bo", member="8")],
        "host": 0,
        "host_member": "7",
        "private": False,
        "spectators": 0,
        "starts_in": None,
        "stats": None,
        **fields,
    }


def tournament(names, format="knockout", table=2, played=0, **fields):
    """As the daemon describes one after `played` matches, which the better seeds have won."""
    state = TournamentState(
        SavedTournament("token", 7, names[0], format, table, table == 2, None), 2
    )
    for player, name in enumerate(names, 7):
        state.enter(player, name, 1000, len(names))
    if played is not None:
        state.start()
    for _ in range(played or 0):
        if match := next((each for each in state.matches if each.due), None):
            ranks = {seed: rank for rank, seed in enumerate(sorted(match.players), 1)}
            state.played(match, ranks, {seed: 5 - rank for seed, rank in ranks.items()}, 1, 0)
    state.name_rooms("WXY2")
    saved = SavedRoom("WXY2", "pong", {}, private=False, quick=False)
    info = describe(saved, state.saved, state.matches, {"points": 5}, {"WXY21": 90}.get)
    return {**msgspec.to_builtins(info), **fields}


def error(code, message, **fields):
    return {"type": "error", "code": code, "message": message, **fields}


def redirect(host, **fields):
    return {"type": "redirect", "host": host, "port": 7420, "url": f"http://{host}:7480/", **fields}


class ScriptedCase(BrowserCase):
    def scripted(self, answer, kind=DESKTOP):
        """A page whose every message goes to `answer(url, message)`, which returns the replies."""
        return self.visit("Ada", self.scripted_device(answer, kind))

    def scripted_device(self, answer, kind):
        self.serve()
        self.sockets, self.heard, self.inputs = [], [], []
        self.deaf = False

        def connected(socket):
            def received(text):
                message = json.loads(text)
                if isinstance(message, list):
                    self.inputs += message
                    return
                self.heard.append((socket.url, message))
                if self.deaf:
                    return
                pong = message["type"] == "ping" and [{**message, "type": "pong"}]
                for reply in pong or answer(socket.url, message) or ():
                    socket.send(msgspec.json.encode(reply).decode())

            self.sockets.append(socket)
            socket.on_message(received)

        device = self.device(kind)
        device.route_web_socket("**/ws", connected)
        return device

    def greeted_with(self, *replies, kind=DESKTOP, welcome=WELCOME):
        """A page that hears these after each welcome. `self.answers` has the rest, by type."""
        self.greeting, self.answers = replies, {}

        def answer(url, message):
            if message["type"] != "hello":
                return self.answers.get(message["type"])
            code = self.greeting[0]["room"] if self.greeting else None
            return [{**welcome, "room": code}, *self.greeting]

        page = self.scripted(answer, kind)
        page.locator(".screen").wait_for()
        return page

    def say(self, *replies):
        for reply in replies:
            self.sockets[-1].send(msgspec.json.encode(reply).decode())

    def said(self, type):
        return [message for _, message in self.heard if message["type"] == type]

    def cut_off(self, page):
        """Until `mend`, the daemon is gone."""
        page.route("**/healthz", lambda route: route.abort())
        self.sockets[-1].close()
        page.locator(".offline").wait_for(state="attached")

    def mend(self, page):
        page.unroute("**/healthz")
        page.locator(".offline").wait_for(state="detached")
