"""`twistedgames replay`: save a finished match as a file."""

from argparse import ArgumentParser, Namespace
from pathlib import Path

from twistedgames.cli.asking import Asker, run_asking
from twistedgames.cli.common import Failed, add_server
from twistedgames.cli.numbers import number
from twistedgames.replay_file import MAX_BYTES
from twistedgames.wire.replies import ReplayFile
from twistedgames.wire.requests import AskReplay


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("match", metavar="MATCH", type=number, help="its number in the history")
    add_server(parser)
    parser.add_argument(
        "--output", "-o", type=Path, metavar="FILE", help="(default: match-MATCH.replay)"
    )


def run(options: Namespace) -> int:
    run_asking(options, save)


async def save(asker: Asker, options: Namespace) -> str:
    path: Path = options.output or Path(f"match-{options.match}.replay")
    data = b""
    async for part in asker.parts(AskReplay(options.match), ReplayFile):
        data += part.data
        if len(data) > MAX_BYTES:
            raise Failed(f"match {options.match} is too large for a replay file")
    try:
        # A name that the user did not choose replaces nothing.
        with path.open("wb" if options.output else "xb") as file:
            file.write(data)
    except OSError as error:
        raise Failed(f"cannot write {path}: {error.strerror}") from None
    saved = f"Saved match {options.match} as {path} ({len(data):,} bytes)."
    return f"{saved} Watch it with twistedgames-play --replay."
