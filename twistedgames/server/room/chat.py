"""What may be said in a room."""

from twistedgames.server.limits import Limits
from twistedgames.server.room.member import Member
from twistedgames.wire.errors import Code, Refusal
from twistedgames.wire.replies import Chat
from twistedgames.wire.text import MAX_CHAT, clean


def chat_line(member: Member, text: str, now: float, limits: Limits) -> Chat:
    if len(text) > MAX_CHAT:
        raise Refusal(Code.BAD_TEXT, f"A chat line has at most {MAX_CHAT} characters.")
    if not (text := clean(text)):
        raise Refusal(Code.BAD_TEXT, "A chat line needs something to read.")
    if member.chat_rate.take(now, limits.chats_per_second, limits.chat_burst):
        raise Refusal(Code.TOO_FAST, "You are chatting too fast. Wait a moment.")
    return Chat(member.name, text)
