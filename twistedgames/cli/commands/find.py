"""`twistedgames find`: the daemons on the local network."""

import json
import sys
from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from twisted.internet.task import deferLater

from twistedgames.cli.common import parse_address, run_reactor
from twistedgames.cli.numbers import between
from twistedgames.cli.terminal import show
from twistedgames.client.finder import ROUND_SECONDS, Finder, Found
from twistedgames.wire.a2s import DISCOVERY_PORT
from twistedgames.wire.requests import DEFAULT_PORT

# Three rounds, since an answer takes four datagrams and any of them may be lost.
SEARCH_SECONDS = 2.5 * ROUND_SECONDS

_NONE_NEARBY = """\
No server answered on {networks}. Check that:
  - a daemon is running (twistd -n twistedgames), and its --discovery-port is {port}
  - it is on the same network, and its --interface does not tie it to another
  - its firewall lets in UDP ports {port} and {game_port}, and this machine's lets in the replies
  - the Wi-Fi does not keep its guests apart, and no VPN has taken over the local network
A broadcast does not cross a router. To ask one address: twistedgames find --server HOST"""
_NONE_THERE = """\
No server answered at {addresses}. Check that a daemon is running there, on that --port,
and that its firewall lets in UDP as well as TCP."""


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print a JSON list")
    parser.add_argument(
        "--server",
        type=parse_address,
        action="append",
        default=[],
        metavar="HOST[:PORT]",
        help="ask this address instead of broadcasting; repeatable",
    )
    parser.add_argument(
        "--discovery-port",
        type=between(1, 65535),
        default=DISCOVERY_PORT,
        metavar="N",
        help=f"where daemons hear broadcasts (default: {DISCOVERY_PORT})",
    )


def run(options: Namespace) -> int:
    run_reactor(partial(_find, options))


async def _find(options: Namespace, reactor: Any) -> None:
    finder = Finder(reactor, broadcast=not options.server, port=options.discovery_port)
    for address in options.server:
        finder.watch(address)
    finder.start()
    await deferLater(reactor, SEARCH_SECONDS)
    finder.stop()
    if options.json:
        print(json.dumps([_as_json(found) for found in finder.servers]))
    elif finder.servers:
        show(table(finder.servers))
    if not finder.servers:
        print(_advice(options, finder), file=sys.stderr if options.json else sys.stdout)


def table(servers: list[Found]) -> str:
    """The name comes last, so that no script or width of letter can push the columns about."""
    width = max(len(str(found.address)) for found in servers)
    lines = [f"{'ADDRESS':{width}}  PLAYERS     PING  NAME"]
    for found in servers:
        name = found.name + " (password)" * found.password
        ping = f"{found.ping * 1000:4.0f} ms"
        lines.append(f"{found.address!s:{width}}  {found.players:7}  {ping}  {name}")
    return "\n".join(lines)


def _as_json(found: Found) -> dict[str, object]:
    return {
        "name": found.name,
        "host": found.address.host,
        "port": found.address.port,
        "players": found.players,
        "ping_ms": round(found.ping * 1000, 1),
        "password": found.password,
        "version": found.version,
    }


def _advice(options: Namespace, finder: Finder) -> str:
    if options.server:
        return _NONE_THERE.format(addresses=", ".join(map(str, options.server)))
    networks = ", ".join(finder.networks) or "this machine, which is on no network"
    return _NONE_NEARBY.format(
        networks=networks, port=options.discovery_port, game_port=DEFAULT_PORT
    )
