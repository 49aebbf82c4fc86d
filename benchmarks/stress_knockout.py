"""The stress case in which the largest knockout is played as fast as its entrants can."""

import random
import time
from threading import Thread

from benchmarks.stress_peers import Player, Target

ENTRANTS = 128


def knockout(target: Target) -> str:
    organiser = Player(target.port, "Organiser")
    organiser.send("create", game="tictactoe", tournament="knockout")
    tournament = organiser.until("tournament")
    for number in range(ENTRANTS):
        entrant = Player(target.port, f"Entrant {number + 1}")
        entrant.send("join", room=tournament["code"])
        Thread(target=_play, args=(entrant,), daemon=True).start()
    while len(tournament["standings"]) < ENTRANTS:
        tournament = organiser.until("tournament")
    began = time.monotonic()
    organiser.send("start")
    while tournament["phase"] != "over":
        tournament = organiser.until("tournament")
    took, log = time.monotonic() - began, target.log
    played, missed = log.count("tournament.result"), log.count("tournament.walkover")
    return f"{ENTRANTS} entrants: {played} matches and {missed} walkovers in {took:.0f} s"


def _play(entrant: Player) -> None:
    while message := entrant.next("room", "state"):
        if message["type"] == "room":
            if message["phase"] == "waiting" and not message["seats"][message["seat"]]["ready"]:
                entrant.send("ready")
        elif message["ask"] is not None:
            board = message["view"]["board"]
            free = [(row, col) for row in range(3) for col in range(3) if board[row][col] is None]
            row, col = random.choice(free)
            entrant.send("act", ask=message["ask"], action={"row": row, "col": col})
