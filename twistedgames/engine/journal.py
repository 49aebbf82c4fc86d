"""A match's journal as it is stored: a row of pages, some with a checkpoint.

Stored journals must open in every later release, so these structs only ever gain fields, at the
end and with defaults.
"""

from collections.abc import Iterator, Sequence
from typing import Any, Generic
from zlib import crc32

import msgspec
from msgspec import Raw, Struct, msgpack

from twistedgames.api import Action, Answers, AnyGame
from twistedgames.engine.inputs import EventEntry
from twistedgames.engine.lineup import Lineup
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Diverged, Replay, first_players


class Line(Struct, array_like=True, frozen=True):
    """A sentence of the match's story, before `match.tell` puts the names in."""

    step: int
    text: str


class ToldLine(Line, frozen=True):
    """Where seats change hands, the names go in at once. Any line reads as one of these."""

    told: bool = False


class Page(Struct, Generic[Action], array_like=True, frozen=True):
    """What happened since the page before."""

    steps: int
    seconds: float
    """How long the match had lasted."""
    digest: int
    """Of the spectator's view, to notice rules that changed and inputs that were damaged."""
    entries: Sequence[EventEntry[Action]]
    story: Sequence[ToldLine]


class _Checkpoint(Struct, Generic[Action], array_like=True, frozen=True):
    step: int
    rules: Raw
    sealed: dict[int, Action]
    held: dict[int, Action]
    forfeits: list[int]


class _Extras(Struct, array_like=True, frozen=True):
    lineup: Lineup
    timed: bool
    ms: int
    sealed_ms: dict[int, int]
    commanded: dict[int, int]
    past: list[dict[int, bytes]]
    mark_typed: bool = False


class _CheckpointWithExtras(_Checkpoint[Action], frozen=True):
    """For a game with clocks, hooks or teams. Any checkpoint reads as one."""

    extras: _Extras | None = None


def digest(match: AnyMatch) -> int:
    return crc32(msgpack.encode(match.view(None)))


def write_page(match: AnyMatch, seconds: float, story: list[Any]) -> bytes:
    """Drain the match's inputs onto a page."""
    entries: list[Any] = match.journal
    match.journal = []
    return msgpack.encode(Page(match.step, seconds, digest(match), entries, story))


def read_page(data: bytes, action: Any = Any) -> Page[Any]:
    """Without the game's `action` type, actions are plain data."""
    try:
        page: Page[Any] = msgpack.decode(data, type=Page[action])
    except msgspec.DecodeError as error:
        raise Diverged(f"a page of the journal is damaged: {error}") from None
    return page


def checkpoint(match: AnyMatch) -> bytes | None:
    """None for rules that do not come back from msgspec as they were: those replay from step 0."""
    if not match.game.checkpoints or match.ended_early:
        return None
    try:
        rules = msgpack.encode(match.rules)
        if msgpack.decode(rules, type=type(match.rules)) != match.rules:
            return None
    except (TypeError, OverflowError, msgspec.DecodeError):
        return None
    core = match.step, Raw(rules), match.sealed, match.held, match.forfeits
    if not (match.timed or match.mark_typed or match.game.teams or match.game.drop_in):
        return msgpack.encode(_Checkpoint(*core))
    past = list(match.past.kept) if match.past else []
    extras = _Extras(
        match.lineup,
        match.timed,
        match.ms,
        match.sealed_ms,
        match.commanded,
        past,
        match.mark_typed,
    )
    return msgpack.encode(_CheckpointWithExtras(*core, extras))


def restore(match: AnyMatch, data: bytes) -> None:
    """Put a match that has just been set up into a checkpoint's state."""
    action: Any = match.game.action
    try:
        saved: _CheckpointWithExtras[Any] = msgpack.decode(data, type=_CheckpointWithExtras[action])
        match.rules = msgpack.decode(saved.rules, type=type(match.rules))
    except msgspec.DecodeError as error:
        raise Diverged(f"the checkpoint does not fit the rules: {error}") from None
    match.step, match.pending = saved.step, match.rules.pending()
    match.sealed, match.held = saved.sealed, Answers(saved.held)
    match.lineup.forfeits = saved.forfeits
    if (extras := saved.extras) is not None:
        match.lineup, match.timed, match.commanded = extras.lineup, extras.timed, extras.commanded
        match.ms, match.sealed_ms, match.mark_typed = extras.ms, extras.sealed_ms, extras.mark_typed
        if match.past is not None:
            match.past.kept.extend(extras.past)


def resuming(
    game: AnyGame,
    seats: int,
    options: object,
    seed: bytes,
    pages: Sequence[bytes],
    start: bytes | None = None,
) -> Iterator[AnyMatch]:
    """Yields the match after each step, and at last as of its last page. Or raises `Diverged`.

    With a checkpoint to `start` from, `pages` begins with the page that was written with it.
    """
    read = [read_page(page, game.action) for page in pages]
    entries = [entry for page in read[bool(start) :] for entry in page.entries]
    if players := first_players(entries):
        seats = len(players)
    elif start and game.drop_in:
        seats = game.seats[0]  # Any number will do for rules that are about to be replaced.
    replay = Replay(seats, options, seed, read[-1].steps if read else 0, entries)
    match = replay.start(game)
    if start:
        restore(match, start)
    for _ in replay.play(match):
        yield match
    if read and digest(match) != read[-1].digest:
        raise Diverged("the inputs no longer lead to the state that was saved")
    match.journal.clear()
    yield match
