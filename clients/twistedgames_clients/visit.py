"""A stay on one server: the client, and what the screens remember beside it."""

from collections import deque
from collections.abc import Callable
from typing import TYPE_CHECKING

from attrs import frozen

from twistedgames.client import Address, Client, Event, Status
from twistedgames.wire import requests
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import (
    Chat,
    Error,
    MatchOver,
    Notice,
    RoomInfo,
    Rooms,
    State,
    Welcome,
)
from twistedgames.wire.text import MAX_CHAT
from twistedgames_clients import sound
from twistedgames_clients.stage import Stage
from twistedgames_clients.ui import theme
from twistedgames_clients.ui.controls import Scroll
from twistedgames_clients.ui.editor import Editor

if TYPE_CHECKING:
    from twistedgames_clients.app import App

MAX_CHAT_LINES = 100
OWN_SERVER = "hosted here"
"""Stands for the address of the daemon that this window hosts, whose port may change."""


@frozen
class Wish:
    """Where the command line says to go, once connected."""

    game: str | None = None
    room: str | None = None
    watch: bool = False


class Conversation:
    """One room's chat. A line with no name is news of the room."""

    def __init__(self) -> None:
        self.lines: deque[Chat] = deque(maxlen=MAX_CHAT_LINES)
        self.draft = Editor(MAX_CHAT)
        self.scroll = Scroll(sign=-1)


class Visit:
    def __init__(
        self, app: "App", address: Address, wish: Wish, *, own: bool, password: str | None
    ) -> None:
        self.address = address
        self.own = own
        self.password = password
        self.wish = wish
        self.chat = Conversation()
        self.stage: Stage | None = None
        self.refusal: Error | None = None
        self.results_seen = False
        self.game = wish.game or ""
        """The game that the lobby has selected."""
        self._app = app
        self._room: RoomInfo | None = None
        self._room_heard = 0.0
        self._ended = 0.0
        self._label = OWN_SERVER if own else str(address)
        saved = app.profile.saved
        key = saved.keys.get(self._label)
        self.client = Client(app.network, address, saved.name, key=key, password=password)
        self.client.subscribe(self._heard)
        self.client.subscribe(app.heard)

    @property
    def online(self) -> bool:
        return self.client.status is Status.ONLINE

    @property
    def starts_in(self) -> float | None:
        if self._room is None or self._room.starts_in is None:
            return None
        return max(0, self._room.starts_in - (self._app.now - self._room_heard))

    @property
    def since_the_end(self) -> float:
        """Seconds for which the match has been over and its scene at rest."""
        if not (self.client.match and self.client.match.over) or (self.stage and self.stage.busy):
            self._ended = self._app.now
        return self._app.now - self._ended

    def sender(self, *messages: requests.AnyRequest) -> Callable[[], object]:
        """What a button needs to send these."""
        return lambda: [self.client.send(message) for message in messages]

    def colour(self, seat: int) -> theme.Colour:
        staged = self.stage and self.stage.match is self.client.match
        return self.stage.colour(seat) if self.stage and staged else theme.seat_colour(seat)

    def title(self, game: str) -> str:
        return self.client.games[game].title if game in self.client.games else game

    def _heard(self, event: Event) -> None:
        match event:
            case Welcome():
                self._welcomed(event)
            case Rooms() if self.client.room is None:
                self._room = None
                self._find_something_to_watch(event)
            case RoomInfo():
                self._room_changed(event)
            case State():
                self._state_changed()
            case MatchOver():
                self._ended, self.results_seen = self._app.now, False
            case Chat():
                self.chat.lines.append(event)
                self._app.speaker.play(sound.CHAT)
            case Notice():
                self._app.toasts.add(event.text, theme.GOLD)
            case Error():
                self._refused(event)

    def _welcomed(self, welcome: Welcome) -> None:
        profile, send = self._app.profile, self.client.send
        profile.saved.keys[self._label] = welcome.key
        if not self.own:
            profile.visited(self._label, welcome.server)
        self._app.save()
        wish, self.wish, self.refusal = self.wish, Wish(), None
        if welcome.room is not None:
            return
        watched = self._room.room if self._room and self._room.seat is None else None
        send(requests.ListRooms())
        if watched:
            # Unlike a seat, a spectator's place is not kept through a drop.
            send(requests.Watch(watched))
        elif wish.room:
            send(requests.Watch(wish.room) if wish.watch else requests.Join(wish.room))
        elif wish.watch:
            self.wish = wish
        elif wish.game:
            send(requests.Quick(wish.game))

    def _find_something_to_watch(self, listed: Rooms) -> None:
        wish, self.wish = self.wish, Wish()
        if not wish.watch:
            return
        rooms = [room for room in listed.rooms if wish.game in (None, room.game)]
        if room := min(rooms, key=lambda room: room.phase != "playing", default=None):
            self.client.send(requests.Watch(room.room))
        else:
            self._app.toasts.add("There is no such room to watch yet.", theme.GOLD)

    def _room_changed(self, room: RoomInfo) -> None:
        before, self._room, self._room_heard = self._room, room, self._app.now
        if before is None or before.room != room.room:
            self.chat, self.game = Conversation(), room.game
            return
        were, are = ([seat.name for seat in r.seats if not seat.left] for r in (before, room))
        self.chat.lines += [Chat("", f"{name} sat down") for name in are if name not in were]
        self.chat.lines += [Chat("", f"{name} got up") for name in were if name not in are]

    def _state_changed(self) -> None:
        app, match, room = self._app, self.client.match, self.client.room
        if match is None or room is None:
            return
        if self.stage is None or self.stage.match is not match:
            # A scene reads the game's own types, so it needs the game's package too.
            scene = app.scenes.find(room.game) if match.game else None
            game = self.client.games[room.game]
            action = match.game.action if match.game else object
            self.stage = Stage(match, game, scene, app.speaker.play, app.complain, action)
            app.speaker.play(sound.BEGIN)
        elif not match.realtime:
            self.stage.observe(app.now)

    def _refused(self, error: Error) -> None:
        self.refusal = error
        # The first two follow from a double click, and the rest have a notice of their own.
        if error.code not in (Code.REPEATED, Code.LATE, Code.SHUTDOWN) and self.online:
            self._app.complain(error.message)
        if error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self.client.send(requests.ListRooms())
