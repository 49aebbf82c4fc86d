"""Every connection's life: it is accepted, says hello, makes requests and ends."""

from collections.abc import Callable
from functools import partial

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from twistedgames.server.access.admission import Admission
from twistedgames.server.dispatcher import Dispatcher
from twistedgames.server.event_log import EventLog
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.restart import Restart
from twistedgames.server.ports.link import Link
from twistedgames.server.ports.patience import from_store
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.sessions.lanes import Lanes
from twistedgames.server.sessions.roster import Roster
from twistedgames.server.sessions.session import Session
from twistedgames.wire.codec import require_protocol
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.recognition import HINT_BYTES, hash_key, proof
from twistedgames.wire.replies import Pong, Recognised, Welcome
from twistedgames.wire.requests import AnyRequest, Command, Hello, Input, Ping, Recognise
from twistedgames.wire.text import MAX_NAME, clean

_SHUTDOWN = Refusal(Code.SHUTDOWN, "The server is shutting down.", fatal=True)
_REPLACED = Refusal(Code.REPLACED, "You have connected again from elsewhere.", fatal=True)


@define(eq=False)
class Connections:
    """It is each connection's `Handler`."""

    _clock: IReactorTime
    _log: EventLog
    _admission: Admission
    _roster: Roster
    _lanes: Lanes
    _placement: Placement
    _restart: Restart
    _dispatcher: Dispatcher
    _new_connection: Callable[..., Connection]
    _welcome: Callable[[Session, str, str | None], Welcome]
    """Given the key and the lane's token."""
    sessions: dict[Connection, Session | None] = Factory(dict)
    """For each open connection. None until its hello."""
    _stopped: bool = False

    def accept(self, link: Link) -> Connection:
        connection = self._new_connection(link, self)
        self.sessions[connection] = None
        try:
            self._admission.arrived(connection)
        except Refusal as refusal:
            self._log_refusal(connection, refusal)
            connection.refuse(refusal)
        if self._stopped:
            connection.refuse(_SHUTDOWN)
        return connection

    def stop(self) -> None:
        self._stopped = True
        for connection in tuple(self.sessions):
            connection.refuse(_SHUTDOWN)

    async def answer(self, connection: Connection, request: AnyRequest) -> None:
        session = self.sessions[connection]
        if session is not None and session.commanding and not isinstance(request, Command):
            await self._dispatcher.finish_commands(session)
        if not connection.closed:
            await self._answer(connection, session, request)

    async def _answer(
        self, connection: Connection, session: Session | None, request: AnyRequest
    ) -> None:
        try:
            if isinstance(request, Ping):
                connection.send(Pong(request.id))
            elif isinstance(request, Recognise):
                await self._recognise(connection, request)
            elif isinstance(request, Hello) and session is None:
                await self._greet(connection, request)
            elif isinstance(request, Hello):
                raise Refusal(Code.HELLO_AGAIN, "You have already said hello.")
            elif session is None:
                raise Refusal(Code.HELLO_FIRST, "Say hello first.")
            else:
                await self._dispatcher.serve(session, request)
        except Refusal as refusal:
            connection.refuse(refusal)
        except GeneratorExit:
            raise
        except BaseException:
            about = session.log_fields if session else {"address": connection.address}
            self._log.failure("connection.failed", Failure(), **about)
            connection.refuse(Refusal(Code.UNAVAILABLE, "The server has a bug.", fatal=True))

    def stray_input(self, connection: Connection, request: Input) -> None:
        if (session := self.sessions[connection]) is None:
            raise Refusal(Code.HELLO_FIRST, "Say hello first.")
        self._dispatcher.stray_input(session, request)

    def closed(self, connection: Connection, reason: str) -> None:
        session = self.sessions.pop(connection)
        self._admission.left(connection)
        self._lanes.close(connection)
        if session is None or session.guest:
            self._log.debug("connection.closed", address=connection.address, reason=reason)
        else:
            about = {**session.log_fields, **_whereabouts(session)}
            self._log.info("player.disconnected", **about, reason=reason)
        if session is not None and session.connection is connection:
            session.connection = None
            if session.room is not None and not self._stopped:
                session.room.dropped(session)
            self._roster.release(session)
        if session is not None:
            self._dispatcher.disconnected(session)

    async def _recognise(self, connection: Connection, request: Recognise) -> None:
        known = await from_store(self._roster.identities(request.hints), self._clock, self._log)
        proofs = [proof(each.key_hash, request.nonce, connection.address) for each in known]
        connection.send(Recognised(connection.address, proofs))

    async def _greet(self, connection: Connection, hello: Hello) -> None:
        name = _check(hello)
        player, key = await self._identify(connection, hello, name)
        returning = key == hello.key and not hello.local
        if returning and (redirect := await self._placement.greet(connection, player)):
            connection.send(redirect)
            return
        await self._restart.wait_for_seat(player)
        if connection.closed:
            return
        session = self._roster.session(player, name, key)
        self._attach(session, connection)
        session.name, session.bot, session.local = name, hello.bot, hello.local
        session.screen = hello.screen
        if not session.guest:
            self._log.info(
                "player.connected",
                **session.log_fields,
                transport=connection.kind,
                returning=key == hello.key,
                **_whereabouts(session),
                bot=hello.bot or None,
            )
        connection.differences = hello.differences
        lane = self._lanes.open(connection) if hello.lane else None
        connection.send(self._welcome(session, key, lane))
        await self._dispatcher.returned(session)

    async def _identify(self, connection: Connection, hello: Hello, name: str) -> tuple[int, str]:
        known: int | None = None
        try:
            self._admission.check_password(connection.address, hello.password, hello.key)
            if hello.guest or hello.screen:
                player, key = self._roster.guest()
            else:
                may_add = partial(self._admission.check_newcomer, connection.address)
                identifying = self._identify_and_rename(hello.key, name, may_add)
                player, key = await from_store(identifying, self._clock, self._log)
            known = player
            self._admission.check_player(player)
        except Refusal as refusal:
            self._log_refusal(connection, refusal, player=known, name=name)
            raise
        return player, key

    async def _identify_and_rename(
        self, given: str | None, name: str, may_add: Callable[[], None]
    ) -> tuple[int, str]:
        before = await self._roster.identities([hash_key(given)[:HINT_BYTES]]) if given else []
        player, key = await self._roster.identify(given, name, may_add)
        if key == given and before and before[0].name != name:
            self._log.info("player.renamed", player=player, name=name, was=before[0].name)
        return player, key

    def _attach(self, session: Session, connection: Connection) -> None:
        """The newest connection wins, since the old one may be dead without our knowing."""
        old, session.connection = session.connection, connection
        self.sessions[connection] = session
        connection.greeted()
        self._admission.greeted(connection)
        if old is not None:
            old.refuse(_REPLACED)
        session.address, session.since = connection.address, self._clock.seconds()

    def _log_refusal(self, connection: Connection, refusal: Refusal, **about: object) -> None:
        about |= {"address": connection.address, "code": refusal.code}
        self._log.warn("connection.refused", **about, cause=str(refusal))


def _whereabouts(session: Session) -> dict[str, object]:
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
