"""`twistedgames leaderboard`: a game's best players."""

from argparse import ArgumentParser, Namespace

from twistedgames.cli.asking import Asker, add_season_and_format, run_asking
from twistedgames.cli.common import add_server
from twistedgames.cli.terminal import table
from twistedgames.wire.replies import Export, Leaderboard
from twistedgames.wire.requests import AskExport, AskLeaderboard
from twistedgames.wire.text import clean


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME")
    add_server(parser)
    add_season_and_format(parser, "an earlier season's")


def run(options: Namespace) -> int:
    run_asking(options, show)


async def show(asker: Asker, options: Namespace) -> str:
    if options.format:
        request = AskExport("leaderboard", options.format, options.game, options.season)
        return "".join([part.text async for part in asker.parts(request, Export)])
    board = await asker.ask(AskLeaderboard(options.game, options.season), Leaderboard)
    if len(board.seasons) < 2:
        return _standings(board)
    names = {each.season: clean(each.name) for each in board.seasons}
    title = f"Season {board.season}: {names.pop(board.season or 0, '')}"
    others = ", ".join(f"{number} ({name})" for number, name in names.items())
    return f"{title}\n{_standings(board)}\nFor --season there is also {others}."


def _standings(board: Leaderboard) -> str:
    rated = board.by == "rating"
    if not board.standings:
        if rated:
            return "No ratings yet. They come from matches between people, not against bots."
        return "No scores yet. They come from matches without bots."
    rows = [(each.rank, each.name, each.value, each.matches) for each in board.standings]
    return table([("RANK", "PLAYER", "RATING" if rated else "BEST", "MATCHES"), *rows], "><>>")
