"""The connection to one server: it takes the player where they asked, and reports refusals."""

from urllib.parse import urlsplit

from attrs import define, field, frozen
from twisted.internet.interfaces import IReactorTime

from twistedgames.client import Address, Client, Event, Status
from twistedgames.wire import requests
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import Error, GameInfo, Notice, RoomInfo, Rooms, Welcome
from twistedgames_clients.feedback import Feedback
from twistedgames_clients.following import Following
from twistedgames_clients.hosting import Listening
from twistedgames_clients.roaming import Roaming
from twistedgames_clients.room_tracker import RoomTracker

# These answer a request that crossed a change on its way, which the screen shows by now.
_OVERTAKEN = {Code.REPEATED, Code.LATE, Code.NO_ROOM, Code.NO_MATCH, Code.PAUSED}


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
    following: Following
    destination: Destination
    hosted: Listening | None
    """Set if the server runs in this window."""
    password: str | None
    _feedback: Feedback
    _clock: IReactorTime
    roaming: Roaming | None = field(default=None, init=False)
    last_game: str = field(default="", init=False)
    refusal: Error | None = field(default=None, init=False)
    _watched: str | None = field(default=None, init=False)
    _spent: bool = field(default=False, init=False)
    _practising: GameInfo | None = field(default=None, init=False)

    @property
    def address_for_friends(self) -> str:
        """Where the server is on this machine, the link knows a better address than ours."""
        address, welcome = self.client.address, self.client.welcome
        local = self.hosted or address.host in ("localhost", "127.0.0.1", "::1")
        if local and welcome and (host := urlsplit(welcome.web or "").hostname):
            return str(Address(host, address.port, address.tls))
        return (
            self.hosted.for_friends[0] if self.hosted and self.hosted.for_friends else str(address)
        )

    def practise(self, game: GameInfo) -> None:
        """Start a private match, with as many bots as it needs."""
        if self.client.send(requests.Create(game.name, private=True)):
            self._practising = game

    def heard(self, event: Event) -> None:
        if isinstance(event, RoomInfo | Error | Status):
            self._finish_practice_room(event)
        if self.roaming:
            self.roaming.heard(event)
        match event:
            case Welcome():
                self._welcomed(event)
            case Rooms(current=None):
                self._watched = None
            case RoomInfo():
                self.last_game = event.game
                self._spent = event.tournament is not None and event.phase == "over"
                self._watched = event.room if event.seat is None else None
            case Notice(announcement=False):
                self._feedback.announce(event.text)
            case Error():
                self._refused(event)

    def _finish_practice_room(self, answer: Event) -> None:
        """Bots are asked for only once that room exists, so that they go into no other."""
        game, self._practising = self._practising, None
        if game and isinstance(answer, RoomInfo) and answer.private and len(answer.seats) == 1:
            for _ in range(game.min_seats - 1):
                self.client.send(requests.AddBot())
            self.client.send(requests.Ready())

    def _welcomed(self, welcome: Welcome) -> None:
        to, self.destination, self.refusal = self.destination, Destination(), None
        self.last_game = to.game or self.last_game
        send = self.client.send
        if self.client.people is None:
            send(requests.Who())
        if welcome.room is not None:
            return
        if to.watch:
            self.roaming = Roaming(self.client, self._clock, to.game, to.room)
        if to.watch and not to.room:
            self._feedback.announce("This window goes from match to match, until you leave one.")
        send(requests.ListRooms())
        if self._watched:
            # Unlike a seat, a spectator's place is not kept through a drop.
            send(requests.Watch(self._watched))
        elif to.room:
            send(requests.Watch(to.room) if to.watch else requests.Join(to.room))
        elif to.game and not to.watch:
            send(requests.Quick(to.game))

    def _refused(self, error: Error) -> None:
        self.refusal = error
        has_dialog = error.code == Code.SHUTDOWN or self.client.status is not Status.ONLINE
        # A tournament closes each room after its match, which is no trouble.
        routine = error.code == Code.ROOM_CLOSED and self._spent
        # Release 0.1.0 does not know the question of who is here.
        routine |= error.code == Code.UNKNOWN_TYPE and "who" in error.message
        if error.code not in _OVERTAKEN and not (has_dialog or routine):
            self._feedback.complain(error.message)
        if error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self.client.send(requests.ListRooms())
