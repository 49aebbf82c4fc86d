"""Assembles the server, the session and the site, and reloads them when a file is saved."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any

from twisted.internet.defer import Deferred
from twisted.internet.task import LoopingCall
from twisted.logger import LogEvent

from twistedgames.api import AnyGame
from twistedgames.catalog import Catalog
from twistedgames.dev.bad_network import BadNetwork
from twistedgames.dev.controls import Controls
from twistedgames.dev.faults import Fault
from twistedgames.dev.room import DevRoom
from twistedgames.dev.session import DevSession
from twistedgames.dev.site import DevSite
from twistedgames.dev.source import Source
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.server import Server
from twistedgames.storage.memory import MemoryStore

LOOK_SECONDS = 0.15

# Nothing gives up on an author who is reading their code.
_PATIENCE = ("turn", "ready", "drop", "recovery", "seat", "host", "deserted", "match")
LIMITS = Limits(
    **dict.fromkeys((f"{what}_seconds" for what in _PATIENCE), inf),  # type: ignore[arg-type]
    drop_waits=2**31,
    resume_seconds=0,
    hook_seconds=5,
    tick_load=1,
    room_load=1,
)


class Workbench:
    """`new_bots` gives bots that know the game as it is now. They may have a `stop`."""

    def __init__(
        self,
        clock: Any,
        source: Source,
        new_bots: Callable[[], BotRunner],
        say: Callable[[str], None],
        network: BadNetwork,
        *,
        loopback: bool = True,
        **seating: Any,
    ) -> None:
        self._source, self._say = source, say
        self._catalog, self._bots = _OneGame(), _CurrentBots(new_bots)
        store = MemoryStore(clock.seconds)
        self.server = Server(
            "dev",
            clock=clock,
            catalog=self._catalog,
            store=store,
            bots=self._bots,
            log=EventLog(self._logged),  # type: ignore[arg-type]
            limits=LIMITS,
        )
        self.room = DevRoom(self.server, store)
        self.session = DevSession(self.server, self.room, self._report, **seating)
        self.controls = Controls(clock, self.session, self.room, network, self._report)
        self.site = DevSite(self.server, self.controls, network, loopback=loopback)
        self._looking = LoopingCall(self._look)
        self._looking.clock = clock

    def start(self) -> None:
        self._load()
        self._looking.start(LOOK_SECONDS, now=False)

    def stop(self) -> object:
        self._looking.stop()
        self.room.clear()
        return self._bots.stop()

    def _look(self) -> None:
        self.room.hold_countdowns()
        loaded = self._source.saved() and self._load()
        if loaded and self.session.fault is None and (match := self.room.match):
            self._say(f"Reloaded, at step {match.step}. {self.session.misfit or ''}".strip())

    def _load(self) -> bool:
        try:
            catalog, game = self._source.load()
        except BaseException as error:
            self.session.broken(error)
            self.controls.publish()
            return False
        self.room.pause(True)
        self._catalog.game = game
        self.server.games.enable((), {})
        self.controls.loaded(self.site.serve(catalog, game))
        # Each client comes back for the game's new description, and its scene.
        self.room.clear()
        for connection in tuple(self.server.connections):
            connection.close("the game was reloaded")
        self._bots.stop()
        self.session.reload(game)
        self.controls.publish()
        return True

    def _logged(self, event: LogEvent) -> None:
        if event["event_name"] == "game.failed":
            self.session.failed(event["log_failure"].value)
        elif event["event_name"] == "match.started":
            self.session.rematched(event["fields"]["room"])
        elif "log_failure" in event:
            self._say(f"{event['line']}\n{event['log_failure'].getTraceback()}")

    def _report(self, fault: Fault) -> None:
        self._say("\n".join(filter(None, [fault.traceback, fault.what])))


class _OneGame(Catalog):
    game: AnyGame | None = None

    def find(self, name: str, version: int | None = None) -> AnyGame | None:
        return next((game for game in self if game.name == name), None)

    def __iter__(self) -> Iterator[AnyGame]:
        return filter(None, [self.game])


class _CurrentBots:
    def __init__(self, new: Callable[[], BotRunner]) -> None:
        self._new = new
        self._runner: BotRunner | None = None

    def think(self, game: AnyGame, level: str, view: object, seat: int) -> Deferred[Any]:
        self._runner = self._runner or self._new()
        return self._runner.think(game, level, view, seat)

    def stop(self) -> object:
        runner, self._runner = self._runner, None
        return getattr(runner, "stop", lambda: None)()
