"""Everything that can happen to a match from outside, as its journal notes it.

Stored journals must open in every later release, so these structs only ever gain fields, at the
end and with defaults. A game's own values are kept encoded, so that the rules cannot change one
that is waiting to be written.
"""

from typing import Generic, TypeAlias

from msgspec import Struct

from twistedgames.api import Action


class Arrival(Struct, array_like=True, frozen=True):
    """Whoever takes a seat."""

    name: str = ""
    team: int | None = None
    bot: bool = False
    profile: bytes | None = None
    """As JSON. None stands for the default."""


class _Event(Struct, array_like=True, frozen=True):
    pass


class Began(_Event, tag="begin", frozen=True):
    """The first entry, in a game that knows who plays."""

    players: list[Arrival]


class Joined(_Event, tag="join", frozen=True):
    player: Arrival


class Left(_Event, tag="leave", frozen=True):
    """A seat of a drop-in match was freed."""


class Commanded(_Event, tag="do", frozen=True):
    command: bytes
    """As MessagePack."""
    seq: int = 0
    """The sender's number for it, by which a repeat is known."""
    seen: float | None = None
    """The step that the player's screen showed, if that was not the present."""


class Elapsed(_Event, tag="ms", frozen=True):
    """The open ask had lasted this long."""

    ms: int


class AnswerTimes(_Event, tag="times", frozen=True):
    """By seat, for the step in which the rules first looked at the time."""

    ms: dict[int, int]


class EndedEarly(_Event, tag="end", frozen=True):
    """The match was ended where it stood."""


Event: TypeAlias = Began | Joined | Left | Commanded | Elapsed | AnswerTimes | EndedEarly


class JournalEntry(Struct, Generic[Action], array_like=True, frozen=True, gc=False):
    """What a seat did when `step` steps had been played. No action means that it forfeited."""

    step: int
    seat: int
    action: Action | None


class EventEntry(JournalEntry[Action], frozen=True):
    """An entry with an event in place of its action. A stored entry of any kind reads as one.

    It is a class apart so that actions, which are nearly all of a journal, pay nothing for it.
    """

    event: Event | None = None


def event_of(entry: JournalEntry[Action]) -> Event | None:
    return entry.event if isinstance(entry, EventEntry) else None


def is_forfeit(entry: JournalEntry[Action]) -> bool:
    return entry.action is None and event_of(entry) is None
