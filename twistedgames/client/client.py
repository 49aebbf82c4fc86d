"""A player's side of the protocol: what the daemon has said so far, kept current."""

from collections.abc import Callable, Sequence

from twisted.internet.defer import Deferred
from twisted.logger import Logger

from twistedgames.catalog import Catalog
from twistedgames.client.dialer import Dialer
from twistedgames.client.events import Event, Status
from twistedgames.client.keyring import Keyring
from twistedgames.client.match.playing import Playing, earlier_matches
from twistedgames.client.match.quality import Quality
from twistedgames.client.network import Network
from twistedgames.client.redirects import BadRedirect, Redirects
from twistedgames.client.state_flow import StateFlow
from twistedgames.wire.address import Address
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import (
    Answered,
    AnyReply,
    Error,
    GameInfo,
    Layout,
    MatchOver,
    Nodes,
    Notice,
    People,
    Recognised,
    Redirect,
    RoomInfo,
    Rooms,
    State,
    StreamedUpdate,
    Taken,
    TournamentInfo,
    Welcome,
)
from twistedgames.wire.requests import PROTOCOL, AnyRequest, Hello, Watch, Who

# Dialling again would only get the same answer, or push out whoever replaced us.
_FINAL = {Code.REPLACED, Code.BAD_PROTOCOL, Code.BAD_NAME}
_FINAL |= {Code.BAD_PASSWORD, Code.BAD_TRANSFER, Code.BANNED, Code.KICKED}


class Client:
    """Connects, says hello, and after any drop comes back with its key.

    Read its attributes whenever you like, or `subscribe` to hear of each message and each
    change of status once the attributes reflect it.
    """

    _log = Logger()

    def __init__(
        self,
        network: Network,
        address: Address,
        name: str,
        *,
        key: str | None = None,
        password: str | None = None,
        bot: bool = False,
        catalog: Catalog | None = None,
        udp: bool = True,
        guest: bool = False,
        other_keys: Sequence[str] | None = None,
        screen: bool = False,
        transfer: str | None = None,
        differences: bool = True,
    ) -> None:
        """With `other_keys`, a daemon gets one of those, or `key`, only if it proves to know it."""
        self.address = address
        self.name = name
        self.key = key
        self.status = Status.CONNECTING
        self.trouble = ""
        self.welcome: Welcome | None = None
        self.games: dict[str, GameInfo] = {}
        self.rooms: Rooms | None = None
        self.people: People | None = None
        self.room: RoomInfo | None = None
        self.match: Playing | None = None
        self.tournament: TournamentInfo | None = None
        self.quality = Quality()
        self._network = network
        # Datagrams are not encrypted, which is not what someone who chose TLS expects.
        self._wants_lane = udp and not address.tls
        self._flow = StateFlow(network, self.quality, lambda: self.match, self.send, self._publish)
        self._other_keys = other_keys
        self._keyring: Keyring | None = None
        self._password = password
        self._bot = bot
        self._guest, self._screen, self._transfer = guest, screen, transfer
        self._differences = differences
        self._catalog = Catalog.installed() if catalog is None else catalog
        self._listeners: list[Callable[[Event], None]] = []
        self._farewell = ""
        self._redirects = Redirects()
        self._dialer = Dialer(
            network, address, opened=self._opened, received=self._receive, lost=self._lost
        )

    @property
    def node(self) -> Address:
        """The daemon that it talks to, which in a cluster may not be the one at `address`."""
        return self._dialer.address

    @property
    def place_in_queue(self) -> int | None:
        """From 1, while it waits for a turn in its room."""
        me, members = self.welcome and self.welcome.player, self.room.members if self.room else ()
        return next((each.queue for each in members if each.member == me), None)

    def start(self) -> None:
        self._dialer.start()

    def stop(self) -> Deferred[None]:
        """Hang up. This is a drop, which keeps the seat for a while; send `Leave` to give it up."""
        self._flow.close()
        self._become(Status.CLOSED)
        return self._dialer.stop()

    def subscribe(self, listener: Callable[[Event], None]) -> None:
        self._listeners.append(listener)

    def send(self, request: AnyRequest) -> bool:
        """Send one of `twistedgames.wire.requests`. Offline, it is dropped: the result is False."""
        if self.status is Status.ONLINE and self._redirects.under_way:
            return self._redirects.keep(request)
        if self.status is not Status.ONLINE or self._dialer.stream is None:
            return False
        self._redirects.sent(request)
        self._dialer.stream.send(request)
        return True

    def _opened(self) -> None:
        assert self._dialer.stream is not None
        self._keyring = None
        if self._other_keys is not None and (self.key or self._other_keys):
            self._keyring = Keyring(self.key, self._other_keys)
            self._dialer.stream.send(self._keyring.question)
        else:
            self._say_hello()

    @property
    def _stream_kind(self) -> str:
        return "tls" if self.address.tls else "tcp"

    def _say_hello(self) -> None:
        assert self._dialer.stream is not None
        hello = Hello(
            PROTOCOL,
            self.name,
            self.key,
            self._password,
            bot=self._bot,
            lane=self._wants_lane,
            guest=self._guest,
            screen=self._screen,
            transfer=self._transfer,
            playing=self.match is not None and self.match.over is None,
            differences=self._differences,
        )
        self._dialer.stream.send(hello)

    def _lost(self, reason: str) -> None:
        self._flow.close()
        self._redirects.lost()
        self.trouble, self._farewell = self._farewell or reason, ""
        self._become(Status.RECONNECTING if self.welcome else Status.UNREACHABLE)

    def _receive(self, message: AnyReply) -> None:
        if self.status is Status.CLOSED or self._reroute(message):
            return
        if isinstance(message, Layout | StreamedUpdate):
            self._flow.streamed(message, self._stream_kind)
            return
        if isinstance(message, MatchOver) and self.match and self.match.over == message:
            return
        self._take(message)
        self._publish(message)

    def _take(self, message: AnyReply) -> None:
        match message:
            case Welcome():
                self._welcomed(message)
            case Rooms():
                self.rooms = message
                if message.current is None:
                    self.room = self.match = None
            case People():
                self.people = message
            case RoomInfo():
                self._enter(message)
            case TournamentInfo():
                self.tournament = None if message.closed else message
                self._redirects.found(message)
            case State() | Answered() | Taken() | MatchOver():
                self._follow_match(message)
            case Error():
                self._refused(message)

    def _reroute(self, message: AnyReply) -> bool:
        """True if it was only about which daemon serves us, which is no listener's business."""
        match message:
            case Recognised() if self._keyring and self._dialer.stream:
                self.key = self._keyring.choose(message, self._dialer.stream.own_host)
                self._keyring = None
                self._say_hello()
            case Error(code=Code.UNKNOWN_TYPE) if self._keyring:
                # Release 0.1.0 can prove nothing, and gets the key that it always got.
                self._keyring = None
                self._say_hello()
            case Welcome() if self.status is Status.ONLINE:
                self._welcomed(message)
            case Redirect():
                self._follow(message)
            case Nodes():
                self._dialer.learn(message.nodes)
            case Notice(stranded=True):
                self._dialer.try_another("it is cut off from its database")
            case _:
                return False
        return True

    def _welcomed(self, welcome: Welcome) -> None:
        self.welcome, self.key, self.name, self.trouble = welcome, welcome.key, welcome.name, ""
        self._transfer = None
        self.games = {game.name: game for game in welcome.games}
        if welcome.room is None:
            self.room = self.match = None
        elif self.match:
            self.match.resumed()
        stream = self._dialer.stream
        assert stream is not None
        stream.watch(self.quality, lambda: bool(self.match and not self.match.over))
        if welcome.lane is not None:
            self._flow.open_lane(Address(stream.peer_host, self.node.port), welcome.lane)
        self._dialer.proved()
        self._dialer.learn(welcome.nodes)
        for request in self._redirects.arrived(listing=self.rooms is not None):
            stream.send(request)
        if self.people is not None:
            stream.send(Who())
        self._become(Status.ONLINE)
        # Only its entrants are found again unasked. Asking must not cost us a room on another node.
        if (
            self.tournament
            and (self.room is None or self.room.tournament)
            and not self._redirects.entering
        ):
            self.send(Watch(self.tournament.code))

    def _follow(self, redirect: Redirect) -> None:
        self._flow.close()
        if redirect.taken is not None and self._dialer.stream is not None:
            self._redirects.missed(self._dialer.stream.sent_after(redirect.taken))
        try:
            tls, queuing = self.address.tls, self.place_in_queue is not None
            self._dialer.divert(
                *self._redirects.follow(redirect, self.room, tls=tls, queuing=queuing)
            )
        except BadRedirect as error:
            self.trouble = str(error)
            self.stop()

    def _enter(self, room: RoomInfo) -> None:
        moved = self.room is None or self.room.room != room.room
        if self.room is not None and self.room.game != room.game:
            self.match = None
        self._redirects.entered(room, moved=moved)
        # The last match may have ended while we were away, and with it our seat's number.
        ended = self.match and (self.match.over or self.match.earlier != earlier_matches(room))
        # In a drop-in match, someone who was watching may have taken a seat.
        reseated = self.match and self.match.seat != room.seat
        if moved or ((ended or reseated) and room.phase in ("playing", "paused")):
            self.match = None
        self.room = room
        if self.match:
            self.match.update(room)

    def _follow_match(self, message: State | Answered | Taken | MatchOver) -> None:
        by = self._stream_kind
        if self.match:
            self.match.update(message, by)
        elif self.room and isinstance(message, State):
            info = self.games.get(self.room.game)
            game = self._catalog.find(info.name, info.version) if info else None
            clock, by_lane = self._network.clock, self._flow.carry
            match = Playing(clock, self.send, game, self.room, self.quality, by_lane)
            match.update(message, by)
            self.match = match
        self._flow.wake()

    def _refused(self, error: Error) -> None:
        if self.status is not Status.ONLINE or self._redirects.under_way:
            # The hello was turned down. Another node, or a later try, may do better.
            if error.code == Code.UNAVAILABLE and self._dialer.stream is not None:
                self._dialer.stream.abort(error.message)
        else:
            self._redirects.answered()
        if (
            error.code == Code.UNKNOWN_ROOM
            and self.tournament
            and self.tournament.code in error.message
        ):
            self.tournament = None
        elif error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self.room = self.match = None
        elif error.code in _FINAL:
            self.trouble = error.message
            self.stop()
        elif error.code == Code.SHUTDOWN or self.status is not Status.ONLINE:
            self._farewell = error.message

    def _become(self, status: Status) -> None:
        if status is not self.status:
            self.status = status
            self._publish(status)

    def _publish(self, event: Event) -> None:
        for listener in tuple(self._listeners):
            with self._log.failuresHandled("A client's listener raised"):
                listener(event)
