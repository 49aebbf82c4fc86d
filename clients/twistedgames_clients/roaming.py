"""`--watch`: it moves on to another match when one ends, until the player takes over."""

from attrs import define
from twisted.internet.interfaces import IReactorTime

from twistedgames.client import Client, Event
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, RoomInfo, Rooms, TournamentInfo, Welcome
from twistedgames.wire.requests import Leave, ListRooms, Watch

LOOK_SECONDS = 2
RESULT_SECONDS = 8
_RUNNING = "playing", "paused"


@define(eq=False)
class Roaming:
    _client: Client
    _clock: IReactorTime
    _game: str | None
    _named: str | None
    """The room that was asked for. The window stays there for as long as it is open."""
    _stopped: bool = False
    _watching: str | None = None
    _next_look: float = 0

    def tick(self) -> None:
        client, now = self._client, self._clock.seconds()
        if client.room and client.room.phase in _RUNNING:
            self._next_look = now + RESULT_SECONDS
        if now < self._next_look or not self._free_to_move:
            return
        self._next_look = now + LOOK_SECONDS
        if client.tournament is None:
            client.send(ListRooms())
            return
        running = [each.room for each in client.tournament.matches if each.phase == "playing"]
        if code := next((code for code in running if code != self._watching), None):
            client.send(Watch(code))

    def heard(self, event: Event) -> None:
        match event:
            case RoomInfo():
                self._entered(event)
            case TournamentInfo():
                self._named = None
                self._stopped |= event.closed and event.phase != "over"
            case Error(code=Code.ROOM_CLOSED | Code.GAME_FAILED):
                self._watching = self._named = None
            case Welcome():
                self._next_look = self._clock.seconds() + LOOK_SECONDS
                self._watching = None
            case Rooms():
                self._stopped |= event.current is None and self._watching is not None
                self._choose(event)

    @property
    def _free_to_move(self) -> bool:
        return not (self._stopped or self._named)

    def _entered(self, room: RoomInfo) -> None:
        alone = sum(not (seat.level or seat.left) for seat in room.seats) == 1
        if room.seat is None:
            self._watching = room.room
        elif self._watching == room.room and alone and not self._stopped:
            # The last player has left, and the daemon has given their place to us.
            self._watching = self._named = None
            self._client.send(Leave())
        else:
            self._stopped = True

    def _choose(self, listed: Rooms) -> None:
        here = self._client.room
        if not self._free_to_move or self._client.tournament or (here and here.phase in _RUNNING):
            return
        rooms = [room for room in listed.rooms if self._game in (None, room.game)]
        running = [room for room in rooms if room.phase in _RUNNING]
        if choice := running if here else running or rooms:
            self._client.send(Watch(max(choice, key=lambda room: room.players).room))
