"""`twistedgames bench`: how many rooms a daemon holds, and how well."""

import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Iterable

import msgspec

from twistedgames.bench.games import GAMES
from twistedgames.bench.load import Load, Plan
from twistedgames.bench.meter import Report, Spread
from twistedgames.cli.common import add_server
from twistedgames.cli.numbers import between
from twistedgames.daemon.descriptors import room_for_sockets
from twistedgames.wire.text import clean

_LIMITED = (
    "The generator was the limit, so the daemon may hold more than this shows. "
    "Run several benches, on other cores or machines, and add them up."
)
# By the words of the daemon's refusal.
_LIMITS = {
    " rooms.": "limits.rooms",
    " spectators.": "limits.spectators",
    "its limit of": "limits.connections (and ulimit -n)",
    "address has its": "limits.connections_per_address",
    "connects too often": "limits.connect_burst",
    "new players have come": "limits.new_player_burst",
    "its processor": "limits.tick_load, at the cost of late ticks,",
}


def add_arguments(parser: ArgumentParser) -> None:
    add_server(parser)
    parser.add_argument(
        "--rooms",
        type=between(1, 100_000),
        metavar="N",
        help="default: 100, or 6 of the arena",
    )
    parser.add_argument("--seconds", type=between(0.1, 3600, float), default=10, metavar="S")
    parser.add_argument(
        "--transport",
        type=str.lower,
        choices=("udp", "tcp", "ws"),
        default="udp",
        help="with ws, the server's port is its web port (default: udp)",
    )
    parser.add_argument("--game", type=str.lower, choices=GAMES, default="pong")
    parser.add_argument(
        "--spectators", type=between(0, 10_000), default=0, metavar="N", help="in each room"
    )
    parser.add_argument("--json", action="store_true", help="print the report as JSON")


def run(options: Namespace) -> int:
    plan = Plan(
        server=options.server,
        rooms=options.rooms or GAMES[options.game].rooms,
        seconds=options.seconds,
        transport=options.transport,
        game=options.game,
        spectators=options.spectators,
        password=options.password,
    )
    _check(plan)
    load = Load(plan, Progress())
    try:
        if not load.fill():
            why = " ".join([*load.refusals, *_advice(load.refusals)])
            raise SystemExit(clean(f"twistedgames: no room started: {why}"))
        load.warm_up()
        report = load.measure()
    except OSError as error:
        raise SystemExit(f"twistedgames: cannot reach {plan.server}: {error}") from None
    except KeyboardInterrupt:
        return 130
    finally:
        load.close()
        if sys.stderr.isatty():
            print(file=sys.stderr)
    for advice in _advice(report.refusals) if options.json else ():
        print(advice, file=sys.stderr, flush=True)
    print(msgspec.json.encode(report).decode() if options.json else describe(report))
    return 1 if report.refusals else 0


def describe(report: Report) -> str:
    def times(spread: Spread) -> str:
        return f"{spread.median} ms median, {spread.p99} ms at the 99th percentile"

    rows = {
        "rooms held": f"{report.rooms_held} of {report.rooms}, filled in {report.fill_seconds} s",
        "clients": f"{report.clients}, playing {report.game} by {report.transport}",
        "states a second": f"{report.states_per_second} ({report.states_per_client_second} each)",
        "inputs a second": f"{report.inputs_per_client_second} each",
        "state lateness": times(report.lateness_ms),
        "input to state": times(report.latency_ms),
        "bytes a second": f"{report.bytes_to_client_per_second} to each client, "
        f"{report.bytes_from_client_per_second} from each",
        "generator": f"{report.generator_cpu:.0%} of a core",
    }
    lines = [f"{label:<17}{value}" for label, value in rows.items()]
    if report.transport == "udp" and report.share_by_udp < 0.99:
        lines.append(f"Only {report.share_by_udp:.0%} of the states came by UDP.")
    lines += [clean(f"Refused {count} times: {why}") for why, count in report.refusals.items()]
    lines += _advice(report.refusals)
    return "\n".join([*lines, _LIMITED] if report.generator_limited else lines)


def _advice(refusals: Iterable[str]) -> list[str]:
    named = (next((_LIMITS[words] for words in _LIMITS if words in why), "") for why in refusals)
    return [f"To go further, raise {limit} in the daemon's --config." for limit in named if limit]


class Progress:
    """Rewrites one line on a terminal. Elsewhere it prints only the start of each stage."""

    def __init__(self) -> None:
        self._stage = ""

    def __call__(self, text: str) -> None:
        stage = text.partition(":")[0]
        if sys.stderr.isatty():
            print(f"\r{text:<50}", end="", file=sys.stderr, flush=True)
        elif stage != self._stage:
            print(stage, file=sys.stderr, flush=True)
        self._stage = stage


def _check(plan: Plan) -> None:
    if plan.server.tls:
        raise SystemExit("twistedgames: bench does not speak TLS; give it the plain port")
    clients = plan.rooms * (GAMES[plan.game].seats + plan.spectators)
    needed, allowed = clients * (2 if plan.transport == "udp" else 1), room_for_sockets(None)
    if needed > allowed:
        message = f"that takes {needed} sockets, and this process may have {allowed} (ulimit -n)"
        raise SystemExit(f"twistedgames: {message}")
