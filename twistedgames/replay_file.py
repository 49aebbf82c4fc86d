"""A finished match as a file.

    "twistedgames replay 1\\n"    the format's version is the last word
    frame                         the heading: game, options, seed, players and result
    frame ...                     the inputs, some at a time
    00 00 00 00                   the end

A frame is a big-endian 32-bit length, then that many bytes of zlib holding MessagePack. No frame
depends on another, so a daemon can write a long match in slices. Files must open in every later
release, so these structs only ever gain fields with defaults.
"""

import re
import zlib
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise, repeat
from pathlib import Path
from typing import Annotated, Any, Generic, TypeVar

import msgspec
from attrs import frozen
from msgspec import Meta, Struct, msgpack

from twistedgames.api import STEPS_PER_SECOND, Action, AnyGame
from twistedgames.catalog import Catalog
from twistedgames.engine.inputs import Event, EventEntry, JournalEntry, event_of
from twistedgames.engine.match import AnyMatch
from twistedgames.engine.replay import Replay, first_players
from twistedgames.wire.replies import MatchRecord
from twistedgames.wire.text import MAX_NAME, clean

T = TypeVar("T")

FORMAT = 1
END = bytes(4)

# Four players who change their input at every step stay within these for four hours.
MAX_BYTES = 32 * 2**20
MAX_UNPACKED_BYTES = 64 * 2**20
MAX_INPUTS = 4_000_000
MAX_FRAME_BYTES = 4 * 2**20
MAX_STEPS = 24 * 3600 * STEPS_PER_SECOND

_FIRST_WORDS = b"twistedgames replay "
_Step = Annotated[int, Meta(ge=0, le=MAX_STEPS)]


class BadReplay(Exception):
    """Its message is one line for a person."""


class Heading(Struct, frozen=True):
    record: MatchRecord
    version: int
    options: dict[str, Any]
    seed: bytes
    steps: _Step


class _Inputs(Struct, Generic[Action], array_like=True, frozen=True):
    """Columns, with steps as differences, because that packs into half the size."""

    gaps: list[_Step]
    seats: list[int]
    actions: list[Action | None]


class _InputsWithEvents(_Inputs[Action], frozen=True):
    """A frame that has no events is written without their column."""

    events: list[Event | None] | None = None


@frozen
class Recording:
    """A file's match. It has been played through once, and came to the result in `record`."""

    game: AnyGame
    record: MatchRecord
    replay: Replay[Any, Any]

    @property
    def names(self) -> list[str]:
        """By seat, and safe to show."""
        names = {result.seat: result.name for result in self.record.results}
        return [_safe(names.get(seat, "")) for seat in range(max(names, default=-1) + 1)]

    def names_in(self, match: AnyMatch) -> list[str]:
        """The same, of whoever had last taken each seat when a replay stood at this point."""
        return (
            [_safe(each.name) for each in match.lineup.players] if self.game.drop_in else self.names
        )


def write_heading(heading: Heading) -> bytes:
    """A file is this, then `write_inputs` any number of times, then `END`."""
    return b"%s%d\n%s" % (_FIRST_WORDS, FORMAT, _frame(heading))


def write_inputs(entries: Sequence[JournalEntry[Any]]) -> bytes:
    gaps = [after - before for before, after in pairwise([0, *(each.step for each in entries)])]
    columns = gaps, [each.seat for each in entries], [each.action for each in entries]
    events = [event_of(each) for each in entries]
    return _frame(_InputsWithEvents(*columns, events) if any(events) else _Inputs(*columns))


def load(path: Path | str, catalog: Catalog) -> Recording:
    """Raises `BadReplay`, with the file's name in the message."""
    try:
        with open(path, "rb") as file:
            return parse(file.read(MAX_BYTES + 1), catalog)
    except OSError as error:
        raise BadReplay(f"{path}: {error.strerror}") from None
    except BadReplay as error:
        raise BadReplay(f"{path}: {error}") from None


def parse(data: bytes, catalog: Catalog) -> Recording:
    """Raises `BadReplay`."""
    frames = _unpack(data, _check_first_line(data))
    heading = _decode(next(frames, b""), Heading)
    game = _find_game(catalog, heading)
    action: Any = game.action
    entries: list[JournalEntry[Any]] = []
    for frame in frames:
        inputs: _InputsWithEvents[Any] = _decode(frame, _InputsWithEvents[action])
        if len(entries) + len(inputs.gaps) > MAX_INPUTS:
            raise BadReplay(f"too large for a replay: it has over {MAX_INPUTS:,} inputs")
        steps, events = accumulate(inputs.gaps), inputs.events or repeat(None)
        entries += map(EventEntry, steps, inputs.seats, inputs.actions, events)
    seats = len(first_players(entries) or heading.record.results)
    most = game.seats[-1] if game.drop_in else seats
    if seats not in game.seats or not all(
        0 <= entry.seat < most and entry.step <= heading.steps for entry in entries
    ):
        raise BadReplay("the replay is damaged: its inputs do not fit its seats and steps")
    return Recording(game, heading.record, _play_through(game, heading, seats, entries))


def _frame(value: object) -> bytes:
    packed = zlib.compress(msgpack.encode(value))
    return len(packed).to_bytes(4) + packed


def _check_first_line(data: bytes) -> int:
    """Returns where the frames begin."""
    if not data:
        raise BadReplay("the file is empty")
    if (line := re.match(_FIRST_WORDS + rb"([1-9]\d{0,8})\n", data)) is None:
        if (b"%s%d" % (_FIRST_WORDS, FORMAT)).startswith(data):
            raise BadReplay("the replay is cut short")
        raise BadReplay("not a twistedgames replay")
    if (version := int(line[1])) > FORMAT:
        raise BadReplay(
            f"the replay is from a newer release (format {version}): upgrade to play it"
        )
    if len(data) > MAX_BYTES:
        raise BadReplay(f"too large for a replay: the limit is {MAX_BYTES >> 20} MiB")
    return line.end()


def _unpack(data: bytes, at: int) -> Iterator[bytes]:
    room = MAX_UNPACKED_BYTES
    while (prefix := data[at : at + 4]) != END:
        start, at = at + 4, at + 4 + int.from_bytes(prefix)
        if at > len(data):
            raise BadReplay("the replay is cut short")
        inflater, limit = zlib.decompressobj(), min(room, MAX_FRAME_BYTES)
        try:
            frame = inflater.decompress(data[start:at], limit + 1)
        except zlib.error:
            frame = b""
        if len(frame) > limit:
            raise BadReplay("too large for a replay, once unpacked")
        if not inflater.eof:
            raise BadReplay(f"the replay is damaged, from byte {start}")
        room -= len(frame)
        yield frame


def _decode(frame: bytes, kind: type[T]) -> T:
    try:
        return msgpack.decode(frame, type=kind)
    # A game's own validators may raise anything.
    except Exception as error:
        raise BadReplay(f"the replay is damaged: {_quote(error)}") from None


def _find_game(catalog: Catalog, heading: Heading) -> AnyGame:
    name = heading.record.game
    if (game := catalog.find(name, heading.version)) is not None:
        return game
    if (other := catalog.find(name)) is None:
        raise BadReplay(f"the replay is of the game {name[:64]!r}, which is not installed")
    raise BadReplay(
        f"the replay needs version {heading.version} of {other.name}, "
        f"but version {other.version} is installed"
    )


def _play_through(
    game: AnyGame, heading: Heading, seats: int, entries: list[JournalEntry[Any]]
) -> Replay[Any, Any]:
    results = heading.record.results
    misfit = f"the replay does not fit the rules of {game.name} that are installed"
    try:
        options = msgspec.convert(heading.options, game.options)
        replay = Replay(seats, options, heading.seed, heading.steps, entries)
        match = replay.start(game)
        for _ in replay.play(match):
            pass
        over = match.result
    except Exception as error:
        raise BadReplay(f"{misfit}: {_quote(error)}") from None
    if (
        over is None
        or [result.seat for result in results] != match.placed
        or any(
            result.score != over.scores[result.seat]
            # Release 0.1.0 let all who were left at an early end tie, whatever their scores.
            or (result.rank != over.ranks[result.seat] and not match.ended_early)
            for result in results
        )
    ):
        raise BadReplay(f"{misfit}: it comes to another result")
    return replay


def _safe(name: str) -> str:
    return clean(name[:MAX_NAME]) or "?"


def _quote(error: Exception) -> str:
    return clean(str(error)[:200]) or type(error).__name__
