"""Takes each request of a player who has said hello to whatever answers it."""

from functools import partial

from attrs import frozen

from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.room_list import RoomList
from twistedgames.server.records.queries import Records
from twistedgames.server.sessions.session import Session
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal


@frozen
class Dispatcher:
    _lobby: Lobby
    _room_list: RoomList
    _records: Records
    _placement: Placement

    async def serve(self, session: Session, request: r.AnyRequest) -> None:
        """Returns once the request is answered, so that answers keep the requests' order."""
        if isinstance(request, r.RecordRequest):
            await self._records.serve(session, request)
            return
        if session.guest:
            raise Refusal(Code.HELLO_FIRST, "A guest may only read the records.")
        match request:
            case r.ListRooms():
                await self._placement.refresh_list()
                self._room_list.show(session)
            case r.Quick() | r.Create() | r.Join() | r.Watch():
                admit = partial(self._lobby.admit, session, request)
                await self._placement.enter(session, request, admit)
            case r.Leave():
                if (room := session.room) is not None:
                    room.leave(session, "left")
                    await room.told()
                self._room_list.show(session)
            case _:
                self.pass_to_room(session, request)
        if session.room is not None:
            await session.room.told()

    def pass_to_room(self, session: Session, request: r.AnyRequest) -> None:
        if session.room is None or session.room.closed:
            raise Refusal(Code.NO_ROOM, "You are not in a room.")
        session.room.handle(session, request)

    async def returned(self, session: Session, *, playing: bool) -> None:
        """A player has said hello. `playing` means that they think themselves in a match."""
        room, connection = session.room, session.connection
        if room is None:
            return
        room.returned(session)
        await room.told()
        if playing or session.missed_result:
            session.missed_result = False
            await self._records.tell_missed_result(session)
        if session.connection is connection:
            self._lobby.rejoin_quick(session)

    def disconnected(self, session: Session) -> None:
        self._room_list.unsubscribe(session)
