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
# In a stretch that is no longer, all from the first change to the last is one edit.
_SHORT = 96
# A long stretch is seldom shared by chance. A short one fits between two changes.
_ANCHORS = [(size, eighths) for size in (24, 8) for eighths in (4, 6, 2, 7, 1)]
# So that a view in which everything moves about costs no more than a few milliseconds.
_MAX_SPLITS = 200
# An edit costs three bytes and some time, so it bridges short gaps.
_CHANGED = re.compile(rb"[^\0](?:\0{0,8}+[^\0])*+")

_Piece: TypeAlias = int | bytes | tuple[int]
_Stretch: TypeAlias = tuple[int, bytes, bytes]
"""Where it starts in the older view, what it was, and what it is now."""

_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(list[_Piece]).decode
_number = int.from_bytes


def difference(old: bytes, new: bytes) -> bytes:
    """What `apply` needs to make `new` of `old`. It is empty if they are equal."""
    if old == new:
        return b""
    pieces: list[_Piece] = []
    cursor, splits = 0, _MAX_SPLITS
    stretches = [(0, old, new)]
    while stretches:
        at, was, now = _narrow(*stretches.pop())
        size = len(now)
        unlike = _number(was) ^ _number(now) if size == len(was) else None
        if unlike == 0:
            continue
        if unlike and size <= _SHORT:
            start = size - (unlike.bit_length() + 7) // 8
            end = size - ((unlike & -unlike).bit_length() - 1) // 8
            pieces += (at + start - cursor, now[start:end])
            cursor = at + end
            continue
        changes = unlike.to_bytes(size) if unlike else b""
        few = changes and size - changes.count(0) <= _FEW
        if not few and splits and (halves := _split(at, was, now)):
            splits -= 1
            stretches += halves
        elif changes:
            for run in _CHANGED.finditer(changes.rstrip(b"\0")):
                start, end = run.span()
                pieces += (at + start - cursor, now[start:end])
                cursor = at + end
        else:
            at, was, now = _trim(at, was, now)
            pieces += (at - cursor, now, (len(was) - len(now),))
            cursor = at + len(was)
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


def _narrow(at: int, was: bytes, now: bytes) -> _Stretch:
    """Leave out long equal ends. To compare bytes costs far less than to make numbers of them."""
    size = len(was) if len(was) < len(now) else len(now)
    while size > _SHORT:
        most, half = size - size // 8, size // 2
        if was.endswith(now[-most:]):
            was, now, size = was[:-most], now[:-most], size - most
        elif was.endswith(now[-half:]):
            was, now, size = was[:-half], now[:-half], size - half
        elif was.startswith(now[:half]):
            at, was, now, size = at + half, was[half:], now[half:], size - half
        else:
            break
    return at, was, now


def _trim(at: int, was: bytes, now: bytes) -> _Stretch:
    """Leave out every byte that they share at the start and at the end."""
    size = min(len(was), len(now))
    rest = ((_number(was[:size]) ^ _number(now[:size])).bit_length() + 7) // 8
    was, now = was[size - rest :], now[size - rest :]
    if rest:
        unlike = _number(was[-rest:], "little") ^ _number(now[-rest:], "little")
        end = rest - (unlike.bit_length() + 7) // 8
        was, now = was[: len(was) - end], now[: len(now) - end]
    return at + size - rest, was, now


def _split(at: int, was: bytes, now: bytes) -> tuple[_Stretch, ...]:
    """What comes after and before a stretch that both have, if one can be found."""
    if len(was) <= _FEW or len(now) <= _FEW:
        return ()
    for size, eighths in _ANCHORS:
        middle = (len(now) - size) * eighths // 8
        if (found := _find(was, now[middle : middle + size], middle)) >= 0:
            after = at + found + size, was[found + size :], now[middle + size :]
            return after, (at, was[:found], now[:middle])
    return ()


def _find(was: bytes, anchor: bytes, near: int) -> int:
    later, earlier = was.find(anchor, near), was.rfind(anchor, 0, near + len(anchor))
    return later if earlier < 0 or 0 <= later - near < near - earlier else earlier
