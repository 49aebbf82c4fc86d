"""Takes a running match's journal to the store."""

from functools import partial

from twisted.internet.interfaces import IReactorTime

from twistedgames.api import STEPS_PER_SECOND, Story
from twistedgames.engine import journal
from twistedgames.engine.match import AnyMatch
from twistedgames.server.limits import Limits
from twistedgames.server.ports.store import (
    NewMatch,
    Outcome,
    SavedMatch,
    SavedPage,
    SavedRoom,
    Store,
)
from twistedgames.server.room.match.sizes import require_within, weigh_rules
from twistedgames.server.room.outbox import Outbox

# Recovery plays the inputs again from the last checkpoint, so this bounds its work.
CHECKPOINT_STEPS = 10 * STEPS_PER_SECOND
WEIGH_PAGES = 4


class Recorder:
    def __init__(
        self, clock: IReactorTime, store: Store, limits: Limits, outbox: Outbox, match: AnyMatch
    ) -> None:
        self.number = 0
        """The store gives it, before anyone hears of the match."""
        self.written_step = self.saved_step = match.step
        self._store = store
        self._clock = clock
        self._outbox = outbox
        self._match, self._limits = match, limits
        self._began = self._clock.seconds()
        self._pages = 0
        self._checkpoint_step = match.step
        self._story: list[journal.Line] = []

    @property
    def seconds(self) -> float:
        return round(self._clock.seconds() - self._began, 3)

    def open(self, room: SavedRoom, seed: bytes) -> None:
        game = self._match.game
        self._outbox.save(partial(self._open, room, NewMatch(game.version, game.cooperative, seed)))

    def carry_on(self, stored: SavedMatch) -> None:
        self.number = stored.number
        if stored.chunks:
            self._pages = stored.chunks[-1].index + 1
            self._began -= journal.read_page(stored.chunks[-1].page).seconds

    def note(self, story: Story) -> None:
        self._story += [journal.Line(self._match.step, str(text)) for text in story or ()]

    def save(self, *, holds: bool = True) -> None:
        match = self._match
        checkpoint = None
        if self._pages % WEIGH_PAGES == 0:
            weigh_rules(match, self._limits)
        if match.step - self._checkpoint_step >= CHECKPOINT_STEPS:
            checkpoint, self._checkpoint_step = journal.checkpoint(match), match.step
        chunk = self._chunk(checkpoint, urgent=holds)
        self._outbox.save(partial(self._append, chunk, match.step), holds=holds)

    def close(self, room: SavedRoom, outcome: Outcome) -> None:
        self._outbox.save(partial(self._close, room, self._chunk(None), outcome))

    def _chunk(self, checkpoint: bytes | None, *, urgent: bool = True) -> SavedPage:
        story, self._story = self._story, []
        page = journal.write_page(self._match, self.seconds, story)
        require_within(len(page), self._limits.rules_bytes, "a page of its journal")
        chunk = SavedPage(self._pages, page, checkpoint, urgent)
        self._pages += 1
        self.written_step = self._match.step
        return chunk

    async def _open(self, room: SavedRoom, match: NewMatch) -> None:
        self.number = await self._store.open_match(room, match)

    async def _append(self, chunk: SavedPage, step: int) -> None:
        await self._store.append(self.number, chunk)
        self.saved_step = step

    async def _close(self, room: SavedRoom, chunk: SavedPage, outcome: Outcome) -> None:
        await self._store.close_match(room, self.number, chunk, outcome)
