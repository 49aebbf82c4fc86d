"""`twistedgames bot`: a player on the public protocol."""

from argparse import ArgumentParser, Namespace
from functools import partial
from typing import Any

from twisted.internet.defer import Deferred

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.cli.common import Failed, add_server, run_reactor
from twistedgames.cli.games import find_game
from twistedgames.cli.terminal import show
from twistedgames.client import Client, Event, Internet, Status
from twistedgames.client.bot import Autopilot
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, MatchOver, RoomInfo, Welcome
from twistedgames.wire.requests import Join, Leave, Quick, Ready
from twistedgames.wire.text import clean


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("game", metavar="GAME", help="an installed game's name, or a .py file")
    add_server(parser)
    parser.add_argument("--room", metavar="CODE", help="join this room (default: quick match)")
    parser.add_argument("--level", type=str.lower, help="easy or hard (default: easy)")
    parser.add_argument("--name", help="the name that others see")
    parser.add_argument(
        "--matches",
        type=int,
        default=1,
        metavar="N",
        help="leave after this many; 0 stays for every rematch (default: 1)",
    )


def run(options: Namespace) -> int:
    catalog, game = find_game(options.game)
    level = options.level or next(iter(game.bots))
    if level not in game.bots:
        known = ", ".join(game.bots)
        raise SystemExit(f"twistedgames: {game.name} has no level {level!r}; it has: {known}")
    run_reactor(partial(_play, options, catalog, game, level))


async def _play(
    options: Namespace, catalog: Catalog, game: AnyGame, level: str, reactor: Any
) -> None:
    name = options.name or f"Bot ({level})"
    network = Internet(reactor)
    client = Client(
        network, options.server, name, password=options.password, bot=True, catalog=catalog
    )
    supervisor = Supervisor(client, game, options.room, options.matches)
    Autopilot(client, game.bots[level])
    reactor.addSystemEventTrigger("before", "shutdown", supervisor.leave)
    client.start()
    await supervisor.done


class Supervisor:
    """Gets a bot into its room, reports what happens there, and knows when it is over."""

    def __init__(self, client: Client, game: AnyGame, code: str | None, matches: int) -> None:
        self.done: Deferred[None] = Deferred()
        self._client = client
        self._game = game
        self._code = code
        self._matches_left = matches
        self._seated_in: str | None = None
        client.subscribe(self._heard)

    def leave(self) -> Deferred[None]:
        self._client.send(Leave())
        self._end(None)
        return self._client.stop()

    def _heard(self, event: Event) -> None:
        client = self._client
        match event:
            case Welcome(room=None):
                self._seated_in = None
                client.send(Join(self._code) if self._code else Quick(self._game.name))
            case RoomInfo() if event.room != self._seated_in:
                self._seated(event)
            case RoomInfo() if event.game != self._game.name:
                show(clean(f"Room {event.room} now plays {event.game}, so the bot leaves."))
                client.send(Leave())
                self._end(None)
            case MatchOver():
                self._report(event)
            case Error(code=Code.ROOM_CLOSED | Code.GAME_FAILED):
                self._end(event.message)
            case Error() if self._seated_in is None:
                self._end(event.message)
            case Status.UNREACHABLE:
                self._end(f"cannot reach {client.address}: {client.trouble}")
            case Status.CLOSED:
                self._end(client.trouble)

    def _seated(self, room: RoomInfo) -> None:
        if room.game != self._game.name:
            self._end(f"room {room.room} plays {room.game}, not {self._game.name}")
            return
        self._seated_in = room.room
        show(clean(f"Seated in room {room.room}."))
        if self._code and room.phase in ("waiting", "over"):
            self._client.send(Ready())

    def _report(self, over: MatchOver) -> None:
        results = sorted(over.results, key=lambda result: result.rank)
        places = "; ".join(f"{each.rank}. {each.name} ({each.score})" for each in results)
        show(clean(f"Match {over.match}: {places}"))
        self._matches_left -= 1
        if self._matches_left == 0:
            self._client.send(Leave())
            self._end(None)

    def _end(self, complaint: str | None) -> None:
        if self.done.called:
            return
        if complaint is None:
            self.done.callback(None)
        else:
            self.done.errback(Failed(clean(complaint)))
