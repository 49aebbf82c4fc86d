"""What matches of the chess example cost while nobody moves. Needs Linux, and chess installed.

python -m benchmarks.waiting [--matches 200] [--seconds 60]
"""

import time
from argparse import ArgumentParser

from benchmarks import pinned
from benchmarks.footprint import Player, crowd
from tests.processes import Daemon

SETTLING_SECONDS = 10


def cost(server: Daemon, players: list[Player], seconds: float) -> str:
    def counts() -> tuple[float, int]:
        return pinned.cpu_seconds(server), sum(each.unread() for each in players)

    time.sleep(SETTLING_SECONDS)
    before = counts()
    time.sleep(seconds)
    cpu, sent = (now - then for then, now in zip(before, counts(), strict=True))
    return f"{cpu * 1000:.1f} ms of CPU, {sent} bytes sent"


def main() -> None:
    parser = ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=60)
    options = parser.parse_args()
    with pinned.twistedgames() as server:
        players = crowd(server, 2 * options.matches)
        print("in no room:", cost(server, players, options.seconds), flush=True)
    with pinned.twistedgames() as server:
        players = crowd(server, 2 * options.matches)
        for pair in zip(players[::2], players[1::2], strict=True):
            for player in pair:
                player.send("quick", game="chess")
            for player in pair:
                player.until("state")
        print("in matches:", cost(server, players, options.seconds))


if __name__ == "__main__":
    main()
