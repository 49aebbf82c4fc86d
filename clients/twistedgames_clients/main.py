"""`twistedgames-play`: the command line. It works, and explains, even without pygame."""

import os
import sys
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from platformdirs import user_data_path

from twistedgames import __version__
from twistedgames.client import Address
from twistedgames.wire.text import MAX_NAME, clean


def main(argv: Sequence[str] | None = None) -> None:
    arguments = parse(argv)
    if not all(map(find_spec, ("pygame", "bidi"))):
        sys.exit('twistedgames-play needs the extra "play": pip install "twistedgames[play]"')
    os.environ.setdefault("PYGAME_HIDE_SUPPORT_PROMPT", "1")
    # Without this, Windows stretches and blurs the window on a dense screen.
    os.environ.setdefault("SDL_WINDOWS_DPI_AWARENESS", "permonitorv2")
    from twistedgames_clients.launch import run

    run(arguments)


def parse(argv: Sequence[str] | None) -> Namespace:
    parser = ArgumentParser(prog="twistedgames-play", description="Play on a twistedgames server.")
    add = parser.add_argument
    add("game", nargs="?", type=str.lower, metavar="GAME", help="start a quick match of this game")
    add("--server", type=_address, metavar="HOST[:PORT]", help="the server to connect to")
    add("--name", type=_name, metavar="N", help="the name to play under")
    add("--room", type=_code, metavar="CODE", help="join this room")
    add("--watch", action="store_true", help="watch the room, or one match after another")
    add("--host", action="store_true", help="run a server; with --server, at that address alone")
    add("--port", type=_port, metavar="N", help="the hosted server's port; 0 picks a free one")
    add(
        "--game-file",
        type=Path,
        action="append",
        default=[],
        metavar="FILE",
        help="a game that is not installed, with its scene; --host serves it too",
    )
    add("--full-screen", action="store_true", help="fill the screen, as F11 does")
    add("--replay", type=Path, metavar="FILE", help="play back a replay file")
    add(
        "--data-dir",
        type=Path,
        metavar="DIR",
        default=user_data_path("twistedgames-play", appauthor=False),
        help="where names, settings and keys are kept (%(default)s)",
    )
    add("--version", action="version", version=f"%(prog)s {__version__}")
    arguments = parser.parse_args(argv)
    if arguments.replay and (arguments.server or arguments.host or arguments.room):
        parser.error("--replay needs no server: leave out --server, --host and --room")
    return arguments


def _address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None


def _name(text: str) -> str:
    if not 0 < len(name := clean(text)) <= MAX_NAME:
        raise ArgumentTypeError(f"a name has from 1 to {MAX_NAME} visible characters")
    return name


def _code(text: str) -> str:
    if not 0 < len(code := clean(text)) <= 32:
        raise ArgumentTypeError("a room's code is a few letters, such as KXQ7")
    return code


def _port(text: str) -> int:
    if not (text.isdecimal() and int(text) < 65536):
        raise ArgumentTypeError(f"{text!r} is not a port from 0 to 65535")
    return int(text)
