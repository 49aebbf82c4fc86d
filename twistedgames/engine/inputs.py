"""Everything that can happen to a match from outside, as its journal notes it.

Stored journals must open in every later release, so these structs only ever gain fields, at the
end and with defaults.
"""

from typing import Generic, TypeAlias

from msgspec import Struct

from twistedgames.api import Action


class EndedEarly(Struct, tag="end", array_like=True, frozen=True):
    """The match was ended where it stood."""


Event: TypeAlias = EndedEarly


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
