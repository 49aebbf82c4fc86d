"""The connection to one server: it takes the player where they asked, and reports refusals."""

from attrs import define, field, frozen

from twistedgames.client import Client, Event, Status
from twistedgames.wire import requests
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, Notice, RoomInfo, Rooms, Welcome
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.hosting import Listening
from twistedgames_clients.room_tracker import RoomTracker


@frozen
class Destination:
    """Where the command line says to go, once connected."""

    game: str | None = None
    room: str | None = None
    watch: bool = False


@define(eq=False)
class Connection:
    client: Client
    tracker: RoomTracker
    destination: Destination
    hosted: Listening | None
    """Set if the server runs in this window."""
    password: str | None
    _feedback: Feedback
    last_game: str = field(default="", init=False)
    refusal: Error | None = field(default=None, init=False)
    _watched: str | None = field(default=None, init=False)

    def heard(self, event: Event) -> None:
        match event:
            case Welcome():
                self._welcomed(event)
            case Rooms(current=None):
                self._watched = None
                self._find_something_to_watch(event)
            case RoomInfo():
                self.last_game = event.game
                self._watched = event.room if event.seat is None else None
            case Notice():
                self._feedback.announce(event.text)
            case Error():
                self._refused(event)

    def _welcomed(self, welcome: Welcome) -> None:
        to, self.destination, self.refusal = self.destination, Destination(), None
        self.last_game = to.game or self.last_game
        if welcome.room is not None:
            return
        send = self.client.send
        send(requests.ListRooms())
        if self._watched:
            # Unlike a seat, a spectator's place is not kept through a drop.
            send(requests.Watch(self._watched))
        elif to.room:
            send(requests.Watch(to.room) if to.watch else requests.Join(to.room))
        elif to.watch:
            self.destination = to
        elif to.game:
            send(requests.Quick(to.game))

    def _find_something_to_watch(self, listed: Rooms) -> None:
        to, self.destination = self.destination, Destination()
        if not to.watch:
            return
        rooms = [room for room in listed.rooms if to.game in (None, room.game)]
        if room := min(rooms, key=lambda room: room.phase != "playing", default=None):
            self.client.send(requests.Watch(room.room))
        else:
            self._feedback.announce("There is no such room to watch yet.")

    def _refused(self, error: Error) -> None:
        self.refusal = error
        # The first two follow from a double click, and the rest have a dialog of their own.
        expected = error.code in (Code.REPEATED, Code.LATE, Code.SHUTDOWN)
        if not expected and self.client.status is Status.ONLINE:
            self._feedback.complain(error.message)
        if error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self.client.send(requests.ListRooms())
