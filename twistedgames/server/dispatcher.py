"""Takes each request of a player who has said hello to whatever answers it."""

from functools import partial

from attrs import frozen

from twistedgames.server.access.transfers import Transfers
from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.presence import Presence
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.records.queries import Records
from twistedgames.server.sessions.session import Session
from twistedgames.server.tournament.tournaments import Tournaments
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal


@frozen
class Dispatcher:
    _lobby: Lobby
    _room_list: RoomList
    _presence: Presence
    _records: Records
    _transfers: Transfers
    _tournaments: Tournaments
    _placement: Placement

    async def serve(self, session: Session, request: r.AnyRequest) -> None:
        """Returns once the request is answered, so that answers keep the requests' order."""
        if isinstance(request, r.RecordRequest):
            await self._records.serve(session, request)
            return
        _require_identity(session, request)
        match request:
            case r.ListRooms():
                await self._placement.refresh_list()
                self._room_list.show(session)
            case r.AskTransfer():
                await self._transfers.serve(session)
            case r.Who():
                session.follows_people = True
                self._presence.show(session)
            case r.Quick() | r.Create() | r.Join() | r.Watch():
                await self._placement.enter(
                    session, request, partial(self._admit, session, request)
                )
            case r.Leave():
                await self._leave(session)
            case _ if _for_tournament(session, request):
                await self._tournaments.handle(session, request)
            case r.Command():
                await self._command(session, request)
                return
            case _:
                self._pass_to_room(session, request)
        if session.room is not None:
            await session.room.told()

    async def returned(self, session: Session) -> None:
        """A player has said hello."""
        session.follows_people = False
        self._presence.changed()
        if (room := session.room) is not None:
            room.returned(session)
            await room.told()
        await self._tournaments.returned(session)

    async def _admit(self, session: Session, request: r.Entry) -> None:
        self._tournaments.require_free(session, request)
        by = self._tournaments if self._tournaments.answers(request) else self._lobby
        room = session.room
        await by.admit(session, request)
        if room is not None and session.room is None:
            self._room_list.show(session)

    async def _leave(self, session: Session) -> None:
        if (room := session.room) is None:
            await self._tournaments.leave(session)
        else:
            room.leave(session, "left")
            await room.told()
        self._room_list.show(session)

    async def finish_commands(self, session: Session) -> None:
        session.commanding = False
        if session.room is not None:
            await session.room.told()

    async def _command(self, session: Session, request: r.Command) -> None:
        """The next one does not wait for its write, or a slow store would set their rate."""
        try:
            self._pass_to_room(session, request)
        except Refusal:
            await self.finish_commands(session)
            raise
        session.commanding = True
        if session.room is not None:
            await session.room.rested()

    def _pass_to_room(self, session: Session, request: r.AnyRequest) -> None:
        if session.room is None or session.room.closed:
            raise Refusal(Code.NO_ROOM, "You are not in a room.")
        session.room.handle(session, request)

    def stray_input(self, session: Session, request: r.Input) -> None:
        # Inputs that were on their way when the player left are no mistake.
        if session.seat is not None or not session.has_left_a_room:
            self._pass_to_room(session, request)

    def disconnected(self, session: Session) -> None:
        self._room_list.unsubscribe(session)
        self._presence.changed()
        self._tournaments.disconnected(session)


def _require_identity(session: Session, request: r.AnyRequest) -> None:
    if session.screen and not isinstance(request, r.ListRooms | r.Who | r.Watch | r.Leave):
        raise Refusal(Code.HELLO_FIRST, "A screen may only watch, and read the records.")
    if session.guest and not session.screen:
        raise Refusal(Code.HELLO_FIRST, "A guest may only read the records.")


def _for_tournament(session: Session, request: r.AnyRequest) -> bool:
    if isinstance(request, r.Start):
        return request.tournament or session.room is None
    return isinstance(request, r.TournamentRequest)
