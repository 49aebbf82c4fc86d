"""Every connection's life: it is accepted, says hello, makes requests and ends."""

from collections.abc import Callable

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime
from twisted.python.failure import Failure

from twistedgames.server.access.admission import Admission
from twistedgames.server.access.identifier import Identifier, Visitor, read_name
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
from twistedgames.wire.recognition import proof
from twistedgames.wire.replies import Pong, Recognised, Welcome
from twistedgames.wire.requests import AnyRequest, Command, Hello, Input, Ping, Recognise

_SHUTDOWN = Refusal(Code.SHUTDOWN, "The server is shutting down.", fatal=True)
_REPLACED = Refusal(Code.REPLACED, "You have connected again from elsewhere.", fatal=True)


@define(eq=False)
class Connections:
    """It is each connection's `Handler`."""

    _clock: IReactorTime
    _log: EventLog
    _admission: Admission
    _identifier: Identifier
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
        visitor = await self._identify(connection, hello)
        player, key, name = visitor.player, visitor.key, visitor.name
        if (
            visitor.returning
            and not hello.local
            and (redirect := await self._placement.greet(connection, player))
        ):
            if key != hello.key:
                # It came with a transfer code, and needs its key there.
                connection.send(
                    self._welcome(Session(player, name, address=connection.address), key, None)
                )
            connection.send(redirect)
            return
        await self._restart.wait_for_seat(player)
        if connection.closed:
            return
        session = self._roster.session(player, name, key)
        self._attach(session, connection)
        session.name, session.bot, session.local = name, hello.bot, hello.local
        session.screen, session.name_fixed = hello.screen, visitor.name_fixed
        if not session.guest:
            self._log.info(
                "player.connected",
                **session.log_fields,
                transport=connection.kind,
                returning=visitor.returning,
                **_whereabouts(session),
                bot=hello.bot or None,
            )
        connection.differences = hello.differences
        lane = self._lanes.open(connection) if hello.lane else None
        connection.send(self._welcome(session, key, lane))
        await self._dispatcher.returned(session)

    async def _identify(self, connection: Connection, hello: Hello) -> Visitor:
        require_protocol(hello.protocol)
        keeps_name = hello.transfer is not None and not hello.name.strip()
        name, known = "" if keeps_name else read_name(hello.name), None
        try:
            visitor = await self._identifier.identify(hello, name, connection.address)
            known = visitor.player
            self._admission.check_player(known)
        except Refusal as refusal:
            self._log_refusal(connection, refusal, player=known, name=name)
            raise
        return visitor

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
