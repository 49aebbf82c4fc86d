"""A person at a terminal: what their words do. `Narrator` tells them what happens."""

from collections import deque

from twisted.internet.interfaces import IReactorTime

from twistedgames.classic.codecs import nimmt as words
from twistedgames.classic.link import ClassicLink
from twistedgames.classic.nimmt import text
from twistedgames.classic.nimmt.narrator import Narrator
from twistedgames.classic.nimmt.printer import Printer
from twistedgames.classic.nimmt.style import warning
from twistedgames.classic.nimmt.table_queue import GAME
from twistedgames.games.nimmt import game
from twistedgames.games.nimmt.table import ROWS, Choice
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire import codec
from twistedgames.wire import requests as r
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Chat, Error, Notice, RoomInfo, Welcome
from twistedgames.wire.text import clean

MAX_TYPED_AHEAD = 16
MAX_CODE = 32
# Each is a rate a second and a burst.
COMMANDS = (2, 40)
COMPLAINTS = (20, 200)

_READY = {"y", "yes", "ready", "pret", "prêt"}
_QUIT = {"q", "quit", "exit"}
_HELP = {"?", "h", "help"}
_LOBBY: dict[str, r.AnyRequest] = {
    "n": r.Ready(False),
    "b": r.AddBot(),
    "hard": r.AddBot("hard"),
    "-b": r.RemoveBot(),
    "start": r.Start(),
    "new": r.Create(GAME),
}
_LIMITS = {"heads": "max_heads", "deals": "max_deals"}


class Person:
    def __init__(self, link: ClassicLink, printer: Printer, clock: IReactorTime, name: str) -> None:
        self._link = link
        self._printer = printer
        self._clock = clock
        self._name = name
        self._narrator = Narrator()
        self._wants_password = False
        self._wanted_room: str | None = None
        self._typed_ahead: deque[str] = deque()
        self._commands, self._complaints = RateLimit(), RateLimit()
        link.hello(name)

    def typed(self, line: str) -> None:
        if self._wants_password and line.lower() not in _QUIT:
            self._wants_password = False
            self._link.hello(self._name, password=line)
        elif self._narrator.room is None and not self._wants_password:
            if len(self._typed_ahead) < MAX_TYPED_AHEAD:
                self._typed_ahead.append(line)
        elif line.startswith(":"):
            self._command(r.Say(line[1:]))
        else:
            for word in line.lower().split()[:MAX_TYPED_AHEAD]:
                if complaint := self._obey(word):
                    self._complain(*complaint)
                    break

    def heard(self, reply: AnyReply) -> None:
        match reply:
            case Welcome():
                self._printer.print(*text.welcome(reply))
            case Error():
                self._refused(reply)
            case RoomInfo() if reply.room == self._wanted_room:
                self._arrived(reply)
            case RoomInfo() if reply.game != GAME:
                if (table := self._narrator.room) and table.room == reply.room:
                    self._arrived(reply)  # Its host has changed the game.
            case Chat() if not self._printer.busy:
                self._printer.print(text.chat(reply))
            case Notice():
                self._printer.print(warning(clean(reply.text)))
            case _:
                self._printer.print(*self._narrator.tell(reply))
        while self._typed_ahead and (self._narrator.room is not None or self._wants_password):
            self.typed(self._typed_ahead.popleft())

    def _obey(self, word: str) -> list[str] | None:
        """Returns what to say if the word is of no use now."""
        room = self._narrator.room
        if word in _QUIT:
            self._printer.print(text.GOODBYE)
            self._link.end("it said goodbye")
        elif room is None or word in _HELP:
            return text.HELP
        elif room.phase == "playing" and room.seat is not None:
            if not room.seats[room.seat].stand_in:
                return self._play(word)
            self._command(r.Ready())  # It takes the seat back from the bot.
        elif word in _READY:
            if room.seat is None:
                self._command(r.Join(room.room))
            self._command(r.Ready())
        elif word.startswith("#") and word[1:].upper() not in ("", room.room):
            # To join at once could start somebody's match of another game.
            self._wanted_room = word[1:].upper()[:MAX_CODE]
            self._command(r.Watch(self._wanted_room))
        elif request := _LOBBY.get(word) or _limit(word):
            self._command(request)
        else:
            return [text.WATCHING if room.phase == "playing" else text.LOBBY_HINT]
        return None

    def _arrived(self, room: RoomInfo) -> None:
        """At the room that was asked for by its code, as a spectator so far."""
        self._wanted_room, self._narrator = None, Narrator()
        if room.game != GAME:
            self._printer.print(text.other_game(room))
            self._link.say(r.Create(GAME))
        elif room.phase == "playing" or len(room.seats) == game.seats[-1]:
            self._printer.print(*self._narrator.tell(room))
        else:
            self._link.say(r.Join(room.room))

    def _play(self, word: str) -> list[str] | None:
        narrator, number = self._narrator, words.leading_number(word)
        if narrator.ask is None:
            return [text.NOT_NOW]
        if narrator.choosing_row:
            if number is None or not 1 <= number <= ROWS:
                return [text.NO_SUCH_ROW]
            choice = Choice(row=number - 1)
        elif number is not None and (card := narrator.slots.get(number - 1)):
            choice = Choice(card=card)
            self._printer.print(text.chosen(card))
        else:
            return [text.no_such_slot(number, narrator.slots)]
        ask, narrator.ask = narrator.ask, None
        self._link.say(r.Act(ask, codec.embed(choice)))
        return None

    def _command(self, request: r.AnyRequest) -> None:
        if self._commands.take(self._clock.seconds(), *COMMANDS):
            self._complain(text.TOO_FAST)
        else:
            self._link.say(request)

    def _complain(self, *lines: str) -> None:
        if not self._complaints.take(self._clock.seconds(), *COMPLAINTS):
            self._printer.print(*lines)

    def _refused(self, error: Error) -> None:
        if error.code == Code.BAD_OPTION:
            self._complain(text.BAD_LIMIT)
        elif error.code == Code.BAD_PASSWORD:
            self._wants_password = True
            self._complain(warning(error.message), text.ASK_PASSWORD)
        elif self._narrator.room is None or error.code in (Code.ROOM_CLOSED, Code.GAME_FAILED):
            self._printer.print(warning(error.message))
            self._link.end(error.code)
        else:
            self._complain(warning(error.message))


def _limit(word: str) -> r.Configure | None:
    """`heads=30`, `deals=2`, or `deals=0` for no limit."""
    name, _, value = word.partition("=")
    if name not in _LIMITS or not (value.isascii() and value.isdigit()):
        return None
    number = int(value[:9])
    return r.Configure({_LIMITS[name]: None if name == "deals" and not number else number})
