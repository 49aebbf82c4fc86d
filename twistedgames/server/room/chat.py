"""What may be said in a room, and how much."""

from attrs import Factory, define
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Member
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Chat
from twistedgames.wire.text import MAX_CHAT, clean

BURST_SECONDS = 10
_BYTES_AROUND_TEXT = 60


@define
class RoomChat:
    _clock: IReactorTime
    _limits: Limits
    _players: RateLimit = Factory(RateLimit)
    _spectators: RateLimit = Factory(RateLimit)
    """They have a rate of their own, so that a crowd cannot silence the players."""

    def line(self, member: Member, name: str, text: str, *, seated: bool) -> Chat:
        limits, now = self._limits, self._clock.seconds()
        if len(text) > MAX_CHAT:
            raise Refusal(Code.BAD_TEXT, f"A chat line has at most {MAX_CHAT} characters.")
        if not (text := clean(text)):
            raise Refusal(Code.BAD_TEXT, "A chat line needs something to read.")
        shared = self._players if seated else self._spectators
        rate = (
            limits.room_chat_bytes_per_second,
            BURST_SECONDS * limits.room_chat_bytes_per_second,
        )
        if shared.spend(now, *rate, 0):
            raise Refusal(Code.TOO_FAST, "This room's chat is too busy. Wait a moment.")
        if member.chat_rate.take(now, limits.chats_per_second, limits.chat_burst):
            raise Refusal(Code.TOO_FAST, "You are chatting too fast. Wait a moment.")
        shared.spend(now, *rate, _BYTES_AROUND_TEXT + len(text.encode()))
        return Chat(name, text, str(member.player))
