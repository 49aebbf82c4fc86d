"""What may be said in a room, and how much."""

from collections.abc import Callable

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Member
from twistedgames.server.room.messenger import Messenger
from twistedgames.server.room.seating import Seating
from twistedgames.server.room.state import RoomState
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire import codec
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Chat, Notice
from twistedgames.wire.text import MAX_CHAT, clean

BURST_SECONDS = 10
_BYTES_AROUND_TEXT = 60


@define
class RoomChat:
    _clock: IReactorTime
    _limits: Limits
    _state: RoomState
    _seating: Seating
    _messenger: Messenger
    _log: Callable[..., None] | None
    """None unless the operator has chosen to log chat."""
    _players: RateLimit = Factory(RateLimit)
    _spectators: RateLimit = Factory(RateLimit)
    """They have a rate of their own, so that a crowd cannot silence the players."""

    def greet(self, member: Member) -> None:
        if self._log is not None and not member.screen:
            self._messenger.send(member, Notice("This server keeps a log of the chat."))

    def say(self, member: Member, text: str) -> None:
        text = self._allow(member, text)
        if self._log is not None:
            self._log("chat.said", member, text=text)
        line = codec.encode(Chat(self._seating.names[member], text, str(member.player)))
        for each in self._seating.people:
            self._messenger.send(each, line)

    def _allow(self, member: Member, text: str) -> str:
        """Returns it as it will be shown."""
        if member.player in self._state.muted:
            raise Refusal(Code.MUTED, "The host has muted you in this room.")
        limits, now = self._limits, self._clock.seconds()
        if len(text) > MAX_CHAT:
            raise Refusal(Code.BAD_TEXT, f"A chat line has at most {MAX_CHAT} characters.")
        if not (text := clean(text)):
            raise Refusal(Code.BAD_TEXT, "A chat line needs something to read.")
        shared = self._spectators if self._seating.members[member] is None else self._players
        rate = (
            limits.room_chat_bytes_per_second,
            BURST_SECONDS * limits.room_chat_bytes_per_second,
        )
        if shared.spend(now, *rate, 0):
            raise Refusal(Code.TOO_FAST, "This room's chat is too busy. Wait a moment.")
        if member.chat_rate.take(now, limits.chats_per_second, limits.chat_burst):
            raise Refusal(Code.TOO_FAST, "You are chatting too fast. Wait a moment.")
        shared.spend(now, *rate, _BYTES_AROUND_TEXT + len(text.encode()))
        return text
