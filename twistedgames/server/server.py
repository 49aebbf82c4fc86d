"""The server as transports and the daemon see it: connections come in, and say hello."""

from functools import partial
from random import Random

from twisted.internet.defer import Deferred, gatherResults
from twisted.internet.interfaces import IReactorTime

from twistedgames.catalog import Catalog
from twistedgames.server.access.admission import Admission
from twistedgames.server.access.socket_limits import SocketLimits
from twistedgames.server.counts import Counts
from twistedgames.server.dispatcher import Dispatcher
from twistedgames.server.event_log import EventLog
from twistedgames.server.health import Health
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.recovery import recover
from twistedgames.server.ports.link import Link
from twistedgames.server.ports.patience import from_store
from twistedgames.server.ports.store import Store
from twistedgames.server.resources import Resources
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.lanes import Lanes
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.work_queue import WorkQueue
from twistedgames.wire.codec import require_protocol
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Welcome
from twistedgames.wire.requests import PROTOCOL, Hello
from twistedgames.wire.text import MAX_NAME, clean

# How long stopping waits for the store.
SAVE_SECONDS = 3

_SHUTDOWN = Refusal(Code.SHUTDOWN, "The server is shutting down.", fatal=True)
_REPLACED = Refusal(Code.REPLACED, "You have connected again from elsewhere.", fatal=True)


class Server:
    def __init__(self, resources: Resources, name: str) -> None:
        self.resources = resources
        self.name = name
        self.motd = ""
        self.web_url: str | None = None
        self.roster = Roster(resources)
        self.lobby = Lobby(resources, self.roster)
        self.lanes = Lanes(resources)
        self.desk = Dispatcher(resources, self.lobby)
        self.connections: dict[Connection, None] = {}
        self.stopping = False
        self.admission = Admission(resources, self.roster)
        self.sockets = SocketLimits(resources, self.admission)
        self.health = Health(resources)
        self.turnstile = WorkQueue(resources.clock)

    @property
    def clock(self) -> IReactorTime:
        return self.resources.clock

    @property
    def log(self) -> EventLog:
        return self.resources.log

    @property
    def limits(self) -> Limits:
        return self.resources.limits

    @property
    def ticker(self) -> Ticker:
        return self.resources.ticker

    @property
    def counts(self) -> Counts:
        return self.resources.counts

    @property
    def catalog(self) -> Catalog:
        return self.resources.catalog

    @property
    def store(self) -> Store:
        return self.resources.store

    @property
    def entropy(self) -> Random:
        return self.resources.entropy

    @property
    def placement(self) -> Placement:
        return self.resources.placement

    @property
    def draining(self) -> bool:
        """Matches under way finish, and no more start."""
        return self.resources.intake.draining

    @draining.setter
    def draining(self, draining: bool) -> None:
        self.resources.intake.draining = draining

    async def start(self) -> None:
        """Recover what an earlier run left. Accept nobody before this has returned."""
        await self.admission.bans.load()
        stored = await self.resources.store.load_rooms()
        # Someone who is found in two rooms keeps the seat that has a match.
        for room in sorted(stored, key=lambda room: room.match is None):
            recover(self.resources, self.roster, self.lobby, room)

    async def stop(self) -> None:
        """Save every room and tell the players. Raises TimeoutError if something is unsaved."""
        self.stopping = True
        self.lobby.list.stop()
        for room in tuple(self.lobby.rooms.values()):
            with room.scope:
                room.suspend()
        for connection in tuple(self.connections):
            connection.refuse(_SHUTDOWN)
        rooms = [*self.lobby.rooms.values(), *self.lobby.closing]
        saved: Deferred[object] = Deferred()
        gatherResults([room.outbox.flushed() for room in rooms]).chainDeferred(saved)  # type: ignore[arg-type]
        await saved.addTimeout(SAVE_SECONDS, self.resources.clock)

    def accept(self, link: Link) -> Connection:
        connection = Connection(self, link)
        self.connections[connection] = None
        try:
            self.admission.arrived(connection)
        except Refusal as refusal:
            self._log_refusal(connection, refusal)
            connection.refuse(refusal)
        if self.stopping:
            connection.refuse(_SHUTDOWN)
        return connection

    async def greet(self, connection: Connection, hello: Hello) -> None:
        if connection.session is not None:
            raise Refusal(Code.HELLO_AGAIN, "You have already said hello.")
        name = _check(hello)
        player, key = await self._identify(connection, hello, name)
        placement = self.resources.placement
        returning = key == hello.key and not hello.local
        if returning and (redirect := await placement.greet(connection, player)):
            connection.send(redirect)
            return
        if connection.closed:
            return
        session = self.roster.session(player, name, key)
        self._attach(session, connection)
        session.name, session.bot, session.local = name, hello.bot, hello.local
        room = session.room
        self.resources.log.info(
            "player.connected",
            **session.log_fields,
            transport=connection.link.kind,
            returning=key == hello.key,
            **_place(session),
        )
        connection.send(
            Welcome(
                protocol=PROTOCOL,
                player=str(player),
                key=key,
                server=self.name,
                games=self.lobby.games.describe(room.game if room else None),
                name=name,
                room=room.code if room else None,
                motd=self.motd,
                web=self.web_url,
                lane=self.lanes.open(connection) if hello.lane else None,
                nodes=placement.addresses(),
            )
        )
        if room is not None:
            with room.scope:
                room.returned(session)
            await room.outbox.told()
            if hello.playing or session.missed_result:
                session.missed_result = False
                await self.desk.records.tell_missed_result(session)
            if session.connection is connection:
                self.lobby.rejoin_quick(session)

    def expel(self, session: Session, refusal: Refusal) -> None:
        """Take a player out of their room, which forfeits a match, and hang up."""
        if (room := session.room) is not None:
            with room.scope:
                room.leave(session, refusal.code)
        if session.connection is not None:
            session.connection.refuse(refusal)

    def disconnected(self, connection: Connection, reason: str) -> None:
        del self.connections[connection]
        self.admission.left(connection)
        self.lanes.close(connection)
        log = self.resources.log
        if (session := connection.session) is None:
            log.debug("connection.closed", address=connection.link.address, reason=reason)
            return
        room = session.room
        log.info("player.disconnected", **session.log_fields, **_place(session), reason=reason)
        self.lobby.list.unsubscribe(session)
        if session.connection is connection:
            session.connection = None
            if room is not None and not self.stopping:
                with room.scope:
                    room.dropped(session)
            self.roster.release(session)

    async def _identify(self, connection: Connection, hello: Hello, name: str) -> tuple[int, str]:
        admission, address = self.admission, connection.link.address
        known: int | None = None
        try:
            admission.check_password(address, hello.password, hello.key)
            if hello.guest:
                player, key = self.roster.guest()
            else:
                may_add = partial(admission.check_newcomer, address)
                identifying = self.roster.identify(hello.key, name, may_add)
                player, key = await from_store(self.resources, identifying)
            known = player
            admission.check_player(player)
        except Refusal as refusal:
            self._log_refusal(connection, refusal, player=known, name=name)
            raise
        return player, key

    def _log_refusal(self, connection: Connection, refusal: Refusal, **about: object) -> None:
        about |= {"address": connection.link.address, "code": refusal.code}
        self.resources.log.warn("connection.refused", **about, cause=str(refusal))

    def _attach(self, session: Session, connection: Connection) -> None:
        """The newest connection wins, since the old one may be dead without our knowing."""
        old, session.connection = session.connection, connection
        connection.greeted(session)
        self.admission.greeted(connection)
        if old is not None:
            old.refuse(_REPLACED)
        session.address = connection.link.address
        session.since = self.resources.clock.seconds()


def _place(session: Session) -> dict[str, object]:
    fields = session.room.log_fields if session.room else {}
    return {key: fields.get(key) for key in ("room", "match")}


def _check(hello: Hello) -> str:
    """Returns the name as it will be shown."""
    require_protocol(hello.protocol)
    # Cut first, because cleaning costs time for each character.
    if len(hello.name) > 8 * MAX_NAME or len(name := clean(hello.name)) > MAX_NAME:
        raise Refusal(Code.BAD_NAME, f"A name has at most {MAX_NAME} characters.")
    if not name:
        raise Refusal(Code.BAD_NAME, "A name needs at least one visible character.")
    return name
