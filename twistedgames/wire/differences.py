"""The difference between two packed views, as edits to the older one's bytes.

Working on bytes serves every shape of view alike. A baseline cannot change with the rules' own
lists, the order of a dict is kept, and the comparing is done in C, so that the cost in Python
follows the number of changes and not the size of the view.

Most steps change a few numbers and leave every length alone, and then one XOR finds the changes.
Where something has grown, shrunk, come or gone, a stretch that both views share is looked for, and
what lies on either side of it is compared in the same way.

A difference is a MessagePack array, which is read with a cursor in the older bytes:

    n        copy n bytes
    bytes    write these, and pass over as many
    [n]      move the cursor by n

Whatever the cursor has not reached by the end is copied.
"""

import re
from typing import Final, TypeAlias

import msgspec
from msgspec import msgpack

from twistedgames.wire.codec import Garbled

MAX_VIEW: Final = 16 * 1024 * 1024
"""What a difference may grow into, at a client."""

# With more changed bytes than this, they may only have moved.
_FEW = 48
# A long stretch is seldom shared by chance. A short one fits between two changes.
_ANCHOR_SIZES = (32, 8)
_ANCHOR_EIGHTHS = (4, 3, 5, 2, 6, 1, 7)
# So that a view in which everything moves about costs no more than a few milliseconds.
_MAX_SPLITS = 200
# An edit costs three bytes, so it pays to bridge a gap of as many.
_CHANGED = re.compile(rb"[^\0](?:\0{0,3}[^\0])*")

_Piece: TypeAlias = int | bytes | tuple[int]
_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(list[_Piece]).decode


def difference(old: bytes, new: bytes) -> bytes:
    """What `apply` needs to make `new` of `old`. It is empty if they are equal."""
    if old == new:
        return b""
    pieces: list[_Piece] = []
    cursor, splits = 0, _MAX_SPLITS
    stretches = [(0, old, new)]
    while stretches:
        at, was, now = stretches.pop()
        changes = _xor(was, now) if len(was) == len(now) else None
        few = changes is not None and len(changes) - changes.count(0) <= _FEW
        if not few and splits and (halves := _split(at, was, now)):
            splits -= 1
            stretches += reversed(halves)
        elif changes is None:
            start, was, now = _trim(was, now)
            pieces += (at + start - cursor, now, (len(was) - len(now),))
            cursor = at + start + len(was)
        else:
            for run in _CHANGED.finditer(changes.rstrip(b"\0")):
                start, end = run.span()
                pieces += (at + start - cursor, now[start:end])
                cursor = at + end
    return _encode(pieces)


def apply(old: bytes, edits: bytes) -> bytes:
    """Raises `Garbled` unless the edits fit."""
    try:
        pieces = _decode(edits) if edits else []
    except msgspec.DecodeError as error:
        raise Garbled(error) from None
    new, cursor = bytearray(), 0
    for piece in pieces:
        if isinstance(piece, tuple):
            cursor += piece[0]
        elif isinstance(piece, bytes):
            new += piece
            cursor += len(piece)
        elif 0 <= cursor <= cursor + piece <= len(old) and len(new) < MAX_VIEW:
            new += old[cursor : cursor + piece]
            cursor += piece
        else:
            raise Garbled("a difference copies what is not there")
    if not 0 <= cursor <= len(old):
        raise Garbled("a difference ends outside its baseline")
    return bytes(new + old[cursor:])


def _xor(was: bytes, now: bytes) -> bytes:
    return (int.from_bytes(was) ^ int.from_bytes(now)).to_bytes(len(now))


def _trim(was: bytes, now: bytes) -> tuple[int, bytes, bytes]:
    """How many bytes they share at the start, and what is left between that and a shared end."""
    size = min(len(was), len(now))
    start = size - ((int.from_bytes(was[:size]) ^ int.from_bytes(now[:size])).bit_length() + 7) // 8
    rest = size - start
    was_end = int.from_bytes(was[len(was) - rest :], "little")
    now_end = int.from_bytes(now[len(now) - rest :], "little")
    end = rest - ((was_end ^ now_end).bit_length() + 7) // 8
    return start, was[start : len(was) - end], now[start : len(now) - end]


def _split(at: int, was: bytes, now: bytes) -> list[tuple[int, bytes, bytes]]:
    """What comes before and after a stretch that both have, if one can be found."""
    start, was, now = _trim(was, now)
    at += start
    for size in _ANCHOR_SIZES:
        for eighths in _ANCHOR_EIGHTHS if size <= min(len(was), len(now)) else ():
            middle = (len(now) - size) * eighths // 8
            if (found := _find(was, now, middle, size)) >= 0:
                before = at, was[:found], now[:middle]
                return [before, (at + found + size, was[found + size :], now[middle + size :])]
    return []


def _find(was: bytes, now: bytes, middle: int, size: int) -> int:
    """Of several places, it takes the nearest to where the stretch is now."""
    anchor = now[middle : middle + size]
    later, earlier = was.find(anchor, middle), was.rfind(anchor, 0, middle + size)
    return later if earlier < 0 or 0 <= later - middle < middle - earlier else earlier
