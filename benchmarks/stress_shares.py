"""The stress cases in which one game, room or address tries to take more than its share."""

import re
import time
from collections.abc import Callable
from functools import partial
from threading import Thread

from benchmarks.stress_peers import Player, Target

BOT_ROOMS = 200
HUNG_BOTS = 4
CHATTERS = 200
# Another loopback address, to which the limits by address apply.
HOARDER = "127.0.0.2"


def bad_game(fault: str, target: Target) -> str:
    began, player = time.monotonic(), _against_bots(target, "unfair", options={"fault": fault})
    Thread(target=player.next, daemon=True).start()
    for _ in target.rounds():
        if closed := re.search(r"room\.closed game=unfair .*reason=(.*)", target.log):
            took = time.monotonic() - began
            time.sleep(max(0, target.seconds - took))
            return f"closed after {took:.1f} s: {closed[1]}"
        time.sleep(0.1)
    outcome = "slowed" if "room.slowed game=unfair" in target.log else "NEITHER SLOWED NOR CLOSED"
    return f"{outcome}; {_easy_bot(target)}"


def busy_bots(target: Target) -> str:
    _easy_bot(target)
    rooms = [_against_bots(target, "nimmt", bots=9, level="hard") for _ in range(BOT_ROOMS)]
    return f"beside {len(rooms)} rooms of hard bots, {_easy_bot(target)}"


def hung_bots(target: Target) -> str:
    options = {"fault": "bot_hangs"}
    rooms = [_against_bots(target, "unfair", options=options) for _ in range(HUNG_BOTS)]
    time.sleep(target.seconds / 2)
    return f"beside {len(rooms)} bots that hang, {_easy_bot(target)}"


def hoarder(target: Target) -> str:
    """It opens rooms, fills them with bots, and walks away."""
    _easy_bot(target)
    rooms = bots = 0
    for _ in target.rounds():
        player = Player(target.port, "Hoarder", source=HOARDER)
        player.send("create", game="nimmt")
        if (answer := player.next("room", "error")) is None or answer["type"] == "error":
            break
        rooms += 1
        for _ in range(9):
            player.send("add_bot")
            bots += (player.next("room", "error") or {}).get("type") == "room"
        player.close()
    return f"one address got {rooms} rooms and {bots} bots; for another, {_easy_bot(target)}"


def chat(target: Target) -> str:
    crowd = [Player(target.port, "Chatter") for _ in range(CHATTERS)]
    for player in crowd:
        player.send("watch", room=target.room)
        Thread(target=player.discard_all, daemon=True).start()
    for _ in target.rounds():
        for player in crowd:
            player.send("chat", text="漢" * 500)
        time.sleep(1)
    dropped = target.log.count("player.disconnected")
    return f"{CHATTERS} spectators each sent 500 CJK characters a second; {dropped} were dropped"


def _against_bots(
    target: Target, game: str, *, bots: int = 1, level: str = "easy", options: object = None
) -> Player:
    player = Player(target.port, "Host")
    player.send("create", game=game, options=options)
    for _ in range(bots):
        player.send("add_bot", level=level)
    player.send("ready")
    return player


def _easy_bot(target: Target) -> str:
    player = _against_bots(target, "tictactoe")
    player.send("act", ask=player.until("state")["ask"], action={"row": 0, "col": 0})
    player.until("state")
    began = time.monotonic()
    player.until("state")
    return f"an easy tic-tac-toe bot answered in {time.monotonic() - began:.2f} s"


SHARES: dict[str, Callable[[Target], str]] = {
    **{
        each: partial(bad_game, each) for each in ("loops", "slow", "grows", "huge_view", "cancels")
    },
    **{case.__name__: case for case in (busy_bots, hung_bots, hoarder, chat)},
}
