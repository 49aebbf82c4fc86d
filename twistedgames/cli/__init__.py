"""The `twistedgames` command."""

import sys
from argparse import ArgumentParser
from collections.abc import Sequence
from importlib import import_module

from twistedgames import __version__

COMMANDS = {
    "admin": "look into a daemon on this machine, and steer it",
    "check-config": "check a daemon's config file",
    "bench": "load a daemon with rooms, and report how it holds them",
    "browser-python": "fetch the Python in which browsers run games' scenes",
    "bot": "play as a bot, in a process of its own",
    "check": "play a game many times, and check that it keeps to the API",
    "copy": "copy a SQLite state into an empty PostgreSQL database",
    "dev": "play a game in a page while you edit it, with every seat side by side",
    "find": "list the daemons on the local network",
    "history": "list finished matches, or tell one turn by turn",
    "leaderboard": "show a game's ratings or best scores",
    "new": "write a small game that already plays, as a package or as one file",
    "replay": "save a finished match as a file",
    "schema": "print the JSON Schema of the protocol's messages",
}


def main(arguments: Sequence[str] | None = None) -> int:
    arguments = sys.argv[1:] if arguments is None else arguments
    parser = ArgumentParser(
        prog="twistedgames",
        description="Tools for a twistedgames daemon, which `twistd -n twistedgames` starts.",
    )
    parser.add_argument("--version", action="version", version=__version__)
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for name, summary in COMMANDS.items():
        command = commands.add_parser(name, help=summary, description=summary)
        # Only the one that is asked for is imported, so no command starts slowly for another.
        if name in arguments[:1]:
            module = import_module(f"{__name__}.commands.{name.replace('-', '_')}")
            module.add_arguments(command)
            command.set_defaults(run=module.run)
    options = parser.parse_args(arguments)
    status: int = options.run(options)
    return status
