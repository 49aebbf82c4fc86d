"""Takes each request of a player who has said hello to whatever answers it."""

from functools import partial

from twistedgames.server.lobby.lobby import Lobby
from twistedgames.server.records.queries import Records
from twistedgames.server.resources import Resources
from twistedgames.server.room.room import Room
from twistedgames.server.sessions.session import Session
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Chat
from twistedgames.wire.text import MAX_CHAT, clean


class Dispatcher:
    def __init__(self, resources: Resources, lobby: Lobby) -> None:
        self._resources = resources
        self._lobby = lobby
        self.records = Records(resources, lobby)

    def stray_input(self, session: Session) -> None:
        """An input from someone who plays in no match. The others go straight to theirs."""
        room, _ = _seat_of(session)
        if not room.tally.matches:
            # After a match this is no mistake: inputs were on their way when it ended.
            raise Refusal(Code.NO_MATCH, "The match has not started.")

    async def serve(self, session: Session, request: r.AnyRequest) -> None:
        """Returns once the request is answered, so that answers keep the requests' order."""
        if isinstance(request, r.RecordRequest):
            await self.records.serve(session, request)
        elif session.guest:
            raise Refusal(Code.HELLO_FIRST, "A guest may only read the records.")
        else:
            await self._serve_player(session, request)

    async def _serve_player(self, session: Session, request: r.AnyRequest) -> None:
        placement = self._resources.placement
        match request:
            case r.ListRooms():
                await placement.refresh_list()
                self._lobby.list.show(session)
            case r.Quick() | r.Create() | r.Join() | r.Watch():
                await placement.enter(session, request, partial(self._admit, session, request))
            case r.Leave():
                await self._leave(session)
            case r.Say():
                self._chat(session, request.text)
            case r.Act():
                _act(session, request)
            case _:
                _prepare(session, request)
        if session.room is not None:
            await session.room.outbox.told()

    async def _admit(self, session: Session, request: r.Entry) -> None:
        lobby = self._lobby
        match request:
            case r.Quick():
                await lobby.quick(session, request.game)
            case r.Create():
                options = request.options or {}
                await lobby.create(session, request.game, options, private=request.private)
            case r.Join():
                lobby.join(session, request.room)
            case r.Watch():
                lobby.watch(session, request.room)

    async def _leave(self, session: Session) -> None:
        if (room := session.room) is not None:
            with room.scope:
                room.leave(session, "left")
            await room.outbox.told()
        self._lobby.list.show(session)

    def _chat(self, session: Session, text: str) -> None:
        room, limits = _room_of(session), self._resources.limits
        if len(text) > MAX_CHAT:
            raise Refusal(Code.BAD_TEXT, f"A chat line has at most {MAX_CHAT} characters.")
        if not (text := clean(text)):
            raise Refusal(Code.BAD_TEXT, "A chat line needs something to read.")
        now = self._resources.clock.seconds()
        if session.chat_rate.take(now, limits.chats_per_second, limits.chat_burst):
            raise Refusal(Code.TOO_FAST, "You are chatting too fast. Wait a moment.")
        room.broadcast(Chat(session.name, text))


def _act(session: Session, request: r.Act) -> None:
    room, seat = _seat_of(session)
    if room.table is None:
        raise Refusal(Code.NO_MATCH, "The match is over." if room.over else "No match is running.")
    with room.scope:
        room.table.turns.act(seat, request)


def _prepare(session: Session, request: r.AnyRequest) -> None:
    room, seat = _seat_of(session)
    if room.table is not None:
        raise Refusal(Code.IN_MATCH, "That has to wait until the match is over.")
    with room.scope:
        match request:
            case r.Ready():
                room.warmup.set_ready(seat, request.ready)
            case r.Configure():
                room.warmup.configure(seat, request.options)
            case r.Start():
                room.warmup.start_now(seat)
            case r.AddBot():
                room.warmup.add_bot(request.level)
            case r.RemoveBot():
                room.warmup.remove_bot(request.seat)


def _room_of(session: Session) -> Room:
    room = session.room
    if room is None or room.scope.closed:
        raise Refusal(Code.NO_ROOM, "You are not in a room.")
    if room.outbox.troubled and room.outbox.full:
        raise Refusal(Code.UNAVAILABLE, "The server cannot save at the moment.")
    return room


def _seat_of(session: Session) -> tuple[Room, int]:
    room = _room_of(session)
    if session.seat is None:
        raise Refusal(Code.NO_SEAT, "You are watching. Join the room to play.")
    return room, session.seat
