"""`twistedgames history`: the matches that a daemon has seen, or the story of one."""

import sys
from argparse import ArgumentParser, Namespace
from datetime import datetime
from itertools import groupby

from msgspec.structs import replace

from twistedgames.cli.asking import Asker, add_season_and_format, run_asking
from twistedgames.cli.common import add_server
from twistedgames.cli.numbers import number
from twistedgames.cli.terminal import table
from twistedgames.server.records import export
from twistedgames.wire.replies import History, MatchRecord, MatchStory, Result
from twistedgames.wire.requests import AskHistory, AskStory
from twistedgames.wire.text import clean

USUAL_LIMIT = 20


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "match", metavar="MATCH", nargs="?", type=number, help="tell this match, turn by turn"
    )
    add_server(parser)
    parser.add_argument("--game", help="list only this game's matches")
    parser.add_argument(
        "--limit", type=number, metavar="N", help=f"list this many (default: {USUAL_LIMIT})"
    )
    add_season_and_format(parser, "list only this season's matches")


def run(options: Namespace) -> int:
    run_asking(options, list_matches if options.match is None else tell_story)


async def list_matches(asker: Asker, options: Namespace) -> str:
    limit = options.limit or (sys.maxsize if options.format else USUAL_LIMIT)
    request = AskHistory(game=options.game, season=options.season)
    page = await asker.ask(request, History)
    records = list(page.matches)
    while page.more and page.matches and len(records) < limit:
        page = await asker.ask(replace(request, before=records[-1].match), History)
        records += page.matches
    if options.format:
        return export.history(records[:limit], options.format)
    if not records:
        return "No match has finished yet."
    rows = [
        (r.match, r.game, f"{_local(r.started):%Y-%m-%d %H:%M}", _clock(r.seconds), _summary(r))
        for r in records[:limit]
    ]
    listing = table([("MATCH", "GAME", "STARTED", "LENGTH", "RESULT"), *rows], "><<><")
    more = page.more or len(records) > limit
    return listing + "\nThere are older matches: raise --limit." * more


async def tell_story(asker: Asker, options: Namespace) -> str:
    parts = [part async for part in asker.parts(AskStory(options.match), MatchStory)]
    record = parts[0].record
    if options.format:
        return export.history([record], options.format)
    players = ", ".join(result.name for result in record.results)
    heading = clean(f"Match {record.match}: {record.game}, played by {players}")
    times = f"Started {_local(record.started):%Y-%m-%d %H:%M:%S}, lasted {_clock(record.seconds)}"
    steps = groupby((line for part in parts for line in part.lines), lambda line: line.step)
    # The time stands beside a step's first line only, which sets the turns apart.
    rows = [
        ("" if index else _clock(line.seconds), line.text)
        for _, lines in steps
        for index, line in enumerate(lines)
    ]
    if rows:
        story = table(rows, "><")
    else:
        story = "Its story is no longer kept." if parts[0].pruned else "There is nothing to tell."
    places = [(r.rank, r.name, r.score, "left" * r.forfeit) for r in _ranked(record)]
    result = table([("RANK", "PLAYER", "SCORE", ""), *places], "><><")
    return f"{heading}\n{times}\n\n{story}\n\n{result}"


def _summary(record: MatchRecord) -> str:
    return "; ".join(
        f"{r.rank}. {r.name} ({r.score}{', left' * r.forfeit})" for r in _ranked(record)
    )


def _ranked(record: MatchRecord) -> list[Result]:
    return sorted(record.results, key=lambda result: result.rank)


def _local(seconds: float) -> datetime:
    # Outside this range some systems' calendars raise.
    return datetime.fromtimestamp(min(max(seconds, 86_400), 2**34))


def _clock(seconds: float) -> str:
    minutes, second = divmod(int(seconds), 60)
    hours, minute = divmod(minutes, 60)
    return f"{hours}:{minute:02}:{second:02}" if hours else f"{minute}:{second:02}"
