"""`twistedgames dev`: edit a game while it is being played."""

import sys
import webbrowser
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from contextlib import suppress
from functools import partial
from pathlib import Path
from socket import socket
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any

import msgspec
from twisted.internet.defer import Deferred

from twistedgames.api import AnyGame
from twistedgames.bots.pool import BotPool
from twistedgames.cli.common import run_reactor
from twistedgames.cli.numbers import between
from twistedgames.daemon.listeners.sockets import bind_stream
from twistedgames.daemon.parent import CannotStart
from twistedgames.daemon.watchdog import Watchdog
from twistedgames.dev.bad_network import BadNetwork
from twistedgames.dev.site import is_loopback
from twistedgames.dev.source import Source
from twistedgames.dev.workbench import Workbench
from twistedgames.server.event_log import EventLog
from twistedgames.wire.errors import Refusal
from twistedgames.wire.options import change_options

PORT = 7490


def add_arguments(parser: ArgumentParser) -> None:
    add = parser.add_argument
    add("game", metavar="GAME", help="an installed game's name, or a .py file")
    add("--seats", type=between(1, 1000), metavar="N", help="default: 2, if the game allows")
    add("--bots", type=between(0, 1000), default=0, metavar="N", help="of those seats")
    add(
        "--option",
        type=_option,
        action="append",
        default=[],
        metavar="NAME=VALUE",
        help="one of the game's options; repeatable",
    )
    add(
        "--lag",
        type=between(0, 2000, float, units="ms"),
        default=0,
        metavar="MS",
        help="added to each round trip",
    )
    add(
        "--loss",
        type=between(0, 50, float, units="%"),
        default=0,
        metavar="PERCENT",
        help="of packets, each way",
    )
    add(
        "--interface",
        default="127.0.0.1",
        metavar="ADDRESS",
        help="whoever reaches it sees every secret (default: this machine only)",
    )
    add(
        "--port",
        "--web-port",
        type=between(0, 65535),
        metavar="N",
        help=f"default: {PORT}, or any other if that is taken",
    )
    add("--no-browser", action="store_true", help="only print the page's address")


def run(options: Namespace) -> int:
    # Python would take its compiled copy for a file that is saved twice within a second.
    sys.dont_write_bytecode = True
    try:
        source = Source(options.game)
    except LookupError as error:
        raise CannotStart(str(error)) from None
    try:
        _, game = source.load()
    except (Exception, SystemExit):
        pass  # The page will say why.
    else:
        _require_fit(game, options)
    with TemporaryDirectory(prefix="twistedgames-dev-", ignore_cleanup_errors=True) as scratch:
        run_reactor(partial(_serve, source, options, _bind(options), Path(scratch)))


async def _serve(
    source: Source, options: Namespace, listener: socket, scratch: Path, reactor: Any
) -> None:
    say, quiet = partial(print, flush=True), EventLog(lambda event: None)  # type: ignore[arg-type]
    address, port = listener.getsockname()[:2]
    host = f"[{address}]" if ":" in address else address
    bench = Workbench(
        reactor,
        source,
        partial(BotPool, reactor, quiet, source.files),
        say,
        BadNetwork(options.lag, options.loss),
        loopback=is_loopback(host),
        seats=options.seats,
        bots=options.bots,
        options=dict(options.option),
    )
    watchdog = Watchdog(scratch, quiet, bench.server.limits, bench.server.processor)
    watchdog.startService()
    bench.start()
    with listener:
        reactor.adoptStreamPort(listener.fileno(), listener.family, bench.site)
    for stop in (watchdog.stopService, bench.stop):
        reactor.addSystemEventTrigger("before", "shutdown", stop)
    url = f"http://{'localhost' if address in ('0.0.0.0', '::') else host}:{port}/"
    bench.server.web_url = lambda _: f"{url}index.html"
    say(f"Playing at {url}\nSave a file to reload it. Ctrl+C stops.")
    if not options.no_browser:
        # A browser that runs in the terminal would not return.
        Thread(target=webbrowser.open, args=[url], daemon=True).start()
    await Deferred()


def _require_fit(game: AnyGame, options: Namespace) -> None:
    if options.seats is not None and options.seats not in game.seats:
        allowed = f"{game.seats[0]} to {game.seats[-1]}"
        raise CannotStart(f"{game.name} has {allowed} seats, not {options.seats}")
    if options.bots >= (most := options.seats or game.seats[-1]):
        raise CannotStart(f"one of the {most} seats is yours, so --bots can be {most - 1} at most")
    try:
        change_options(game.options(), dict(options.option))
    except Refusal as refusal:
        raise CannotStart(str(refusal)) from None


def _bind(options: Namespace) -> socket:
    if options.port is None:
        with suppress(CannotStart):
            return bind_stream(options.interface, PORT, "--port")
    return bind_stream(options.interface, options.port or 0, "--port")


def _option(text: str) -> tuple[str, object]:
    name, equals, value = text.partition("=")
    if not equals:
        raise ArgumentTypeError(f"{text!r} is not NAME=VALUE")
    try:
        return name.strip(), msgspec.json.decode(value)
    except msgspec.DecodeError:
        return name.strip(), value
