"""The classic bot, which answers every read with one byte of it.

So it is sent nothing but choices, and never a second before it has answered the first.
"""

from typing import Any

from twistedgames.classic.codecs import nimmt as words
from twistedgames.classic.link import ClassicLink
from twistedgames.games.nimmt.table import HAND_SIZE, ROWS, Cards, Choice, NimmtView
from twistedgames.wire import codec
from twistedgames.wire.errors import Code
from twistedgames.wire.replies import AnyReply, Error, MatchOver, RoomInfo, State
from twistedgames.wire.requests import Act, Ready

_ROWS = {row + 1: Choice(row=row) for row in range(ROWS)}


class ClassicBot:
    def __init__(self, link: ClassicLink, transport: Any) -> None:
        self._link = link
        self._transport = transport
        self._dealt: Cards = ()
        self._open: tuple[int, bytes, dict[int, Choice]] | None = None
        """The server's ask, its prompt, and what each digit would choose."""
        self._prompted: object = None
        """The value of `_open` that the bot has yet to answer."""
        self._last_ask: int | None = None
        self._has_played = self._replaced = False

    def heard(self, reply: AnyReply) -> None:
        match reply:
            case RoomInfo() if reply.game != "nimmt":
                self._link.end("the host changed the game")
            case RoomInfo(phase="waiting" | "over", seat=int(seat)):
                self._between_matches(reply, seat)
            case RoomInfo(seat=int(seat)):
                self._replaced = reply.seats[seat].stand_in
            case State():
                self._asked(reply.ask, codec.decode_view(reply.view, NimmtView))
            case MatchOver():
                self._has_played, self._replaced, self._last_ask = True, False, None
            case RoomInfo(seat=None):
                self._link.end("the match began without it")
            # These two only mean that the room was quicker.
            case Error() if reply.code not in (Code.LATE, Code.IN_MATCH, Code.NO_MATCH):
                self._link.end(reply.code)

    def answered(self, data: bytes) -> None:
        prompted, self._prompted = self._prompted, None
        if self._replaced:
            self._link.say(Ready())  # It takes the seat back from the daemon's bot.
        if self._open is not None and prompted is self._open:
            ask, _, choices = self._open
            digit = data.strip()[:1]
            if digit.isdigit() and int(digit) in choices:
                self._open = None
                self._link.say(Act(ask, codec.embed(choices[int(digit)])))
        self._prompt()

    def _between_matches(self, room: RoomInfo, seat: int) -> None:
        """It plays again when a person wants to, since bots alone would never stop."""
        people = [other for other in room.seats if not other.bot]
        wanted = not self._has_played or any(person.ready for person in people)
        if self._has_played and not people:
            self._link.end("only bots are left")
        elif wanted and not room.seats[seat].ready:
            self._link.say(Ready())

    def _asked(self, ask: int | None, view: NimmtView) -> None:
        if len(view.hand) == HAND_SIZE:
            self._dealt = view.hand
        if ask is None:
            self._open = None
        elif ask != self._last_ask:
            self._last_ask = ask
            slots = words.unplayed(self._dealt, view.hand)
            if view.choosing == "row":
                self._open = ask, words.ROW_PROMPT, _ROWS
            else:
                cards = {slot: Choice(card=card) for slot, card in slots.items()}
                self._open = ask, words.card_prompt(slots), cards
            self._prompt()

    def _prompt(self) -> None:
        if self._open is not None and self._prompted is None:
            self._prompted = self._open
            self._transport.write(self._open[1])
