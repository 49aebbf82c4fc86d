"""How often a 6 nimmt! bot beats three players who choose cards and rows at random.

    nice python -m benchmarks.nimmt_bot

Every match is seeded, so only the times vary from run to run.
"""

import argparse
import sys
from collections.abc import Callable, Sequence
from math import sqrt
from random import Random
from statistics import fmean, quantiles
from time import process_time

from twistedgames.api import Over
from twistedgames.engine.match import Match
from twistedgames.games.nimmt import Choice, NimmtOptions, NimmtView, game

SEATS = 4

Bot = Callable[[NimmtView, int, Random], Choice]


def at_random(view: NimmtView, seat: int, random: Random) -> Choice:
    if view.choosing == "row":
        return Choice(row=random.randrange(len(view.rows)))
    return Choice(card=random.choice(view.hand))


def play(number: int, bots: Sequence[Bot], options: NimmtOptions) -> Over:
    match = Match(game, len(bots), options, number.to_bytes(16))
    random = Random(number)
    while (result := match.result) is None:
        seat = match.waiting[0]
        match.answer(seat, bots[seat](match.view(seat), seat, random))
    return result


def main() -> None:
    players: dict[str, Bot] = {"random": at_random, **game.bots}
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--matches", type=int, default=500)
    parser.add_argument("--level", choices=players, default="hard")
    parser.add_argument("--against", choices=players, default="random")
    parser.add_argument("--max-deals", type=int, help="default: play to 66 heads")
    args = parser.parse_args()
    if args.matches < 1:
        parser.error("--matches must be at least 1")

    milliseconds: list[float] = []

    def timed(view: NimmtView, seat: int, random: Random) -> Choice:
        started = process_time()
        choice = players[args.level](view, seat, random)
        milliseconds.append((process_time() - started) * 1000)
        return choice

    wins = 0
    own: list[int] = []
    others: list[int] = []
    for number in range(args.matches):
        seat = number % SEATS
        bots = [timed if index == seat else players[args.against] for index in range(SEATS)]
        result = play(number, bots, NimmtOptions(max_deals=args.max_deals))
        wins += result.ranks[seat] == 1 and result.ranks.count(1) == 1
        own.append(result.scores[seat])
        others += result.scores[:seat] + result.scores[seat + 1 :]
        print(f"{wins} of {number + 1}", end="\r", file=sys.stderr)

    share = wins / args.matches
    margin = 1.96 * sqrt(share * (1 - share) / args.matches)
    slow = quantiles(milliseconds, n=100, method="inclusive")[-1]
    print(f"{args.level} against three {args.against} players")
    print(f"outright wins   {wins} of {args.matches}: {share:.1%} ± {margin:.1%} (95% interval)")
    print(f"mean heads      {fmean(own):.1f}, against {fmean(others):.1f}")
    print(f"CPU a move      mean {fmean(milliseconds):.0f} ms, 99th percentile {slow:.0f} ms")


if __name__ == "__main__":
    main()
