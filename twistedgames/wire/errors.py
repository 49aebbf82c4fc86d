"""Why a request was turned down."""

from enum import StrEnum, auto

from twistedgames.wire.replies import Error
from twistedgames.wire.text import clean

MAX_MESSAGE = 300


class Code(StrEnum):
    # The message itself.
    BAD_JSON = auto()
    BAD_MESSAGE = auto()
    UNKNOWN_TYPE = auto()
    TOO_LONG = auto()
    # The connection.
    HELLO_FIRST = auto()
    HELLO_AGAIN = auto()
    BAD_PROTOCOL = auto()
    BAD_NAME = auto()
    BAD_PASSWORD = auto()
    BAD_TRANSFER = auto()
    BANNED = auto()
    KICKED = auto()
    REPLACED = auto()
    SHUTDOWN = auto()
    SERVER_FULL = auto()
    DRAINING = auto()
    UNAVAILABLE = auto()
    # Rooms.
    UNKNOWN_GAME = auto()
    UNKNOWN_ROOM = auto()
    UNKNOWN_OPTION = auto()
    UNKNOWN_LEVEL = auto()
    UNKNOWN_MEMBER = auto()
    BAD_OPTION = auto()
    BAD_TEXT = auto()
    TOO_FAST = auto()
    ROOM_FULL = auto()
    ROOM_CLOSED = auto()
    LOCKED = auto()
    MUTED = auto()
    NO_ROOM = auto()
    NO_SEAT = auto()
    NO_BOT = auto()
    NOT_HOST = auto()
    TOO_FEW = auto()
    IN_MATCH = auto()
    # Moves.
    NO_MATCH = auto()
    NO_PAUSE = auto()
    PAUSED = auto()
    NOT_ASKED = auto()
    LATE = auto()
    REPEATED = auto()
    BAD_ACTION = auto()
    BAD_STEP = auto()
    ILLEGAL = auto()
    GAME_FAILED = auto()
    # Records.
    UNKNOWN_MATCH = auto()
    UNKNOWN_SEASON = auto()
    NO_REPLAY = auto()


class Refusal(Exception):
    """The peer's fault, not ours: it becomes an `error` message, and nothing has changed."""

    def __init__(
        self, code: Code, message: str, *, fatal: bool = False, field: str | None = None
    ) -> None:
        # A message may quote what the peer sent.
        super().__init__(clean(message[:MAX_MESSAGE]))
        self.code = code
        self.fatal = fatal
        self.field = field

    @property
    def reply(self) -> Error:
        return Error(self.code, str(self), self.field)
