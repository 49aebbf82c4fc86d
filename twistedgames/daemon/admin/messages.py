"""One `Call` and one `Answer` a connection, each a line of JSON.

`twistedgames admin` speaks this, and scripts use its `--json`. The nodes of a cluster pass calls on
to each other, also during an upgrade, so these only gain fields with defaults.
"""

from typing import Any, TypeAlias

from msgspec import Struct

SOCKET_FILE = "admin.sock"
LOOPBACK_FILE = "admin.json"
BACKUP_FOLDER = "backups"


class LoopbackPort(Struct):
    """Where there is no UNIX socket: a port on loopback, and the proof of having read this."""

    port: int
    token: str


class Command(Struct, frozen=True, tag=str.lower):
    pass


class Status(Command, frozen=True):
    pass


class Rooms(Command, frozen=True):
    pass


class Players(Command, frozen=True):
    pass


class Bans(Command, frozen=True):
    pass


class Nodes(Command, frozen=True):
    pass


class Enforce(Command, frozen=True):
    """From another node: the bans have changed."""


class Kick(Command, frozen=True):
    who: str
    reason: str = ""


class Ban(Command, frozen=True):
    who: str
    reason: str = ""
    seconds: float | None = None
    address: bool = False
    """Ban the player's address too."""


class Unban(Command, frozen=True):
    who: str


class Say(Command, frozen=True):
    text: str
    room: str | None = None


class Close(Command, frozen=True):
    room: str


class Drain(Command, frozen=True):
    off: bool = False


class Backup(Command, frozen=True):
    pass


class Reload(Command, frozen=True):
    pass


class Season(Command, frozen=True):
    name: str


class Rename(Command, frozen=True):
    who: str
    name: str = ""
    undo: bool = False


class Renamed(Command, frozen=True):
    """From another node, which has stored it."""

    player: int
    name: str | None


class Hide(Command, frozen=True):
    who: str
    undo: bool = False


class Transfer(Command, frozen=True):
    who: str


RecordCommand: TypeAlias = Season | Rename | Renamed | Hide | Transfer
AnyCommand: TypeAlias = (
    Status
    | Rooms
    | Players
    | Bans
    | Nodes
    | Enforce
    | Kick
    | Ban
    | Unban
    | Say
    | Close
    | Drain
    | Backup
    | Reload
    | RecordCommand
)


class Call(Struct):
    command: AnyCommand
    user: str = ""
    token: str = ""


class Answer(Struct):
    result: Any = None
    error: str | None = None


class Declined(Exception):
    """Its message is for the operator."""
