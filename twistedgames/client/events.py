"""What a client's subscribers hear."""

from enum import Enum, auto
from typing import TypeAlias

from twistedgames.wire.replies import AnyReply


class Status(Enum):
    CONNECTING = auto()
    UNREACHABLE = auto()
    """The daemon has not been reached yet; the client keeps trying."""
    ONLINE = auto()
    RECONNECTING = auto()
    CLOSED = auto()
    """For good: by `stop`, or for the reason in `trouble`."""


Event: TypeAlias = AnyReply | Status
