"""`twistedgames leaderboard`: a game's best players."""

from argparse import ArgumentParser, Namespace

from twistedgames.cli.asking import Asker, run_asking, table
from twistedgames.cli.common import add_server
from twistedgames.wire.replies import Leaderboard
from twistedgames.wire.requests import AskLeaderboard


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    add_server(parser)


def run(options: Namespace) -> int:
    run_asking(options, show)


async def show(asker: Asker, options: Namespace) -> str:
    board = await asker.ask(AskLeaderboard(options.game), Leaderboard)
    rated = board.by == "rating"
    if not board.standings:
        if rated:
            return "No ratings yet. They come from matches between people, not against bots."
        return "No scores yet. They come from matches without bots."
    rows = [(each.rank, each.name, each.value, each.matches) for each in board.standings]
    return table([("RANK", "PLAYER", "RATING" if rated else "BEST", "MATCHES"), *rows], "><>>")
