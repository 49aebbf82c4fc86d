"""What the commands that talk to a daemon share."""

import os
from argparse import ArgumentParser, ArgumentTypeError
from collections.abc import Awaitable, Callable
from typing import Any, NoReturn

from twisted.internet.task import react

from twistedgames.internals import use_monotonic_time
from twistedgames.wire.address import Address


def add_server(parser: ArgumentParser) -> None:
    parser.add_argument(
        "--server",
        type=parse_address,
        default=Address("127.0.0.1"),
        metavar="HOST[:PORT]",
        help="the daemon, after tls:// for TLS (default: this machine)",
    )
    parser.add_argument(
        "--password",
        default=os.environ.get("TWISTEDGAMES_PASSWORD"),
        help="the server's password (default: $TWISTEDGAMES_PASSWORD)",
    )


class Failed(Exception):
    """Ends the command with this one line and a non-zero status."""


def run_reactor(main: Callable[[Any], Awaitable[None]]) -> NoReturn:
    complaints: list[str] = []

    async def run(reactor: Any) -> None:
        use_monotonic_time(reactor)
        try:
            await main(reactor)
        except Failed as error:
            complaints.append(f"twistedgames: {error}")

    try:
        react(run)
    except SystemExit as done:
        raise SystemExit(complaints[0] if complaints else done.code) from None
    raise AssertionError("react always exits")


def parse_address(text: str) -> Address:
    try:
        return Address.parse(text)
    except ValueError as error:
        raise ArgumentTypeError(error) from None
