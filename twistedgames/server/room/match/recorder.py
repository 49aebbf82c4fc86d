"""Takes a running match's journal to the store."""

from collections.abc import Awaitable, Callable, Iterable, Sequence
from functools import partial
from typing import Any

from attrs import define
from twisted.internet.interfaces import IReactorTime

from twistedgames.api import Story
from twistedgames.engine import journal
from twistedgames.engine.inputs import JournalEntry
from twistedgames.engine.match import AnyMatch, tell
from twistedgames.server.limits import Limits
from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedMatch,
    SavedPage,
    SavedProfile,
    SavedRoom,
    Store,
)
from twistedgames.server.room.match.sizes import require_within, weigh_rules
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.profiles import Profiles
from twistedgames.server.room.seating import Seat
from twistedgames.server.room.secrets import replay_reader
from twistedgames.wire.replies import Result
from twistedgames.wire.text import clean

# Recovery plays the inputs again from the last checkpoint, so this bounds its work.
CHECKPOINT_STEPS = 600
WEIGH_PAGES = 4
LATEST_LINES, LATEST_CHARACTERS = 10, 200
# A recovered match finds its latest lines in so many pages.
RECALLED_PAGES = 30
# With the largest commands, that is a megabyte.
MAX_GATHERED_ENTRIES = 128


@define(eq=False)
class _Append:
    """A page in the outbox. Until its turn comes, more may be put on it."""

    write: Callable[[SavedPage, int], Awaitable[None]]
    page: SavedPage
    step: int
    entries: list[JournalEntry[Any]]
    story: list[journal.Line]

    async def __call__(self) -> None:
        await self.write(self.page, self.step)


class Recorder:
    def __init__(
        self,
        clock: IReactorTime,
        store: Store,
        limits: Limits,
        profiles: Profiles,
        outbox: Outbox,
        match: AnyMatch,
        seats: Sequence[Seat],
    ) -> None:
        self.number = 0
        """The store gives it, before anyone hears of the match."""
        self.results: list[Result] = []
        """And these, with their ratings, before anyone hears of its end."""
        self.latest: tuple[str, ...] = ()
        """The end of the story so far, with the names in."""
        self.written_step = self.saved_step = match.step
        self._clock, self._store, self._outbox = clock, store, outbox
        self._match, self._limits, self._profiles = match, limits, profiles
        self._seats = seats
        self._began = self._clock.seconds()
        self._pages = 0
        self._checkpoint_step = match.step
        self._story: list[journal.Line] = []
        self._kept: tuple[SavedProfile, ...] = ()

    @property
    def seconds(self) -> float:
        return round(self._clock.seconds() - self._began, 3)

    def open(self, room: SavedRoom, seed: bytes) -> None:
        match = self._match
        self.note(match.opening)
        first_page = self._page() if match.journal else None
        reader = replay_reader(room.secret_owners)
        new = NewMatch(match.game.version, not match.game.rated, seed, first_page, reader)
        self._outbox.save(partial(self._open, room, new))

    def carry_on(self, stored: SavedMatch) -> None:
        self.number = stored.number
        if stored.pages:
            self._pages = stored.pages[-1].index + 1
            self._began -= journal.read_page(stored.pages[-1].data).seconds
        if not self._match.ticking:
            pages = (journal.read_page(each.data) for each in stored.pages[-RECALLED_PAGES:])
            lines = [line for page in pages for line in page.story][-LATEST_LINES:]
            names = [seat.name for seat in self._seats]
            self._show([line.text if line.told else tell(line.text, names) for line in lines])

    def note(self, story: Story) -> None:
        match = self._match
        if not story:
            return
        lines = list(map(str, story))
        people = match.lineup.players if match.game.drop_in else self._seats
        names = [person.name for person in people]
        told = [tell(line, names) for line in lines]
        if match.game.drop_in:
            self._story += [journal.ToldLine(match.step, line, True) for line in told]
        else:
            self._story += [journal.Line(match.step, line) for line in lines]
        self._show(told)

    def keep(self, profiles: Iterable[SavedProfile | None]) -> None:
        """Store these with the next page."""
        self._kept += tuple(filter(None, profiles))

    def save(self, *, holds: bool = True, room: SavedRoom | None = None) -> None:
        """`room` is for a change of seats, which is stored with the inputs that made it."""
        match, checkpoint, kept = self._match, None, self._kept
        if self._pages % WEIGH_PAGES == 0:
            weigh_rules(match, self._limits)
        if waiting := self._reopen_page():
            room = room or waiting.page.room
        if match.step - self._checkpoint_step >= CHECKPOINT_STEPS:
            checkpoint, self._checkpoint_step = journal.checkpoint(match), match.step
        entries, story = match.journal, self._story
        page = self._page(checkpoint, room, urgent=holds or bool(waiting))
        if waiting:
            waiting.page, waiting.step = page, match.step
            waiting.entries, waiting.story = entries, story
        else:
            self._outbox.save(_Append(self._append, page, match.step, entries, story), holds=holds)
        self._await_profiles(kept)

    def close(self, room: SavedRoom, outcome: Outcome) -> None:
        kept = self._kept
        self._outbox.save(partial(self._close, room, self._page(), outcome))
        self._await_profiles(kept)

    def _show(self, told: Sequence[str]) -> None:
        shown = (clean(line[:LATEST_CHARACTERS]) for line in told[-LATEST_LINES:])
        self.latest = (*self.latest, *shown)[-LATEST_LINES:]

    def _reopen_page(self) -> _Append | None:
        """Commands, arrivals and timed answers come in crowds, which share a write."""
        match = self._match
        waiting = self._outbox.last_waiting if match.timed else None
        if not isinstance(waiting, _Append) or waiting.page.checkpoint:
            return None
        if len(waiting.entries) >= MAX_GATHERED_ENTRIES or (self._kept and waiting.page.profiles):
            return None
        match.journal, self._story = waiting.entries + match.journal, waiting.story + self._story
        self._pages, self._kept = waiting.page.index, self._kept or waiting.page.profiles
        return waiting

    def _page(
        self, checkpoint: bytes | None = None, room: SavedRoom | None = None, *, urgent: bool = True
    ) -> SavedPage:
        data = journal.write_page(self._match, self.seconds, self._story)
        require_within(len(data), self._limits.rules_bytes, "a page of its journal")
        page = SavedPage(self._pages, data, checkpoint, urgent, room, self._kept)
        self._pages, self._story, self._kept = self._pages + 1, [], ()
        self.written_step = self._match.step
        return page

    def _await_profiles(self, kept: Iterable[SavedProfile]) -> None:
        for each in kept:
            self._profiles.saving(each.player, self._outbox.flushed)

    async def _open(self, room: SavedRoom, match: NewMatch) -> None:
        self.number = await self._store.open_match(room, match)

    async def _append(self, page: SavedPage, step: int) -> None:
        await self._store.append(self.number, page)
        self.saved_step = step

    async def _close(self, room: SavedRoom, page: SavedPage, outcome: Outcome) -> None:
        self.results = await self._store.close_match(room, self.number, page, outcome)
