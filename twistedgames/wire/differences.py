"""The difference between two packed views, as edits to the older one's bytes.

Working on bytes serves every shape of view alike. A baseline cannot change with the rules' own
lists, the order of a dict is kept, and the comparing is done in C, so that the cost in Python
follows the number of changes and not the size of the view.

Most steps change a few numbers and leave every length alone, and then one XOR finds the changes.
Where something has grown, shrunk, come or gone, the bytes that follow each change are looked for
in the older view, and the comparing goes on from there.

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

# With more changed bytes than this and a sixteenth of a stretch, they may only have moved.
_FEW = 48
# In a stretch that is no longer, all from the first change to the last is one edit.
_SHORT = 96
_WINDOW = 48
# So many bytes are seldom shared by chance.
_ANCHOR = 16
# A search goes this many times as far as the change is long, so that a small one costs little.
_REACH = 16
# So that a view in which everything moves about costs no more than a few milliseconds.
_MAX_PIECES = 4000
# An edit costs three bytes and some time, so it bridges short gaps.
_CHANGED = re.compile(rb"[^\0](?:\0{0,8}+[^\0])*+")

_Piece: TypeAlias = int | bytes | tuple[int]

_encode = msgpack.Encoder().encode
_decode = msgpack.Decoder(list[_Piece]).decode
_number = int.from_bytes


def difference(old: bytes, new: bytes) -> bytes:
    """What `apply` needs to make `new` of `old`. It is empty if they are equal."""
    if old == new:
        return b""
    at, was, now = _narrow(old, new)
    if (size := len(now)) == len(was):
        unlike = _number(was) ^ _number(now)
        if size <= _SHORT:
            start = size - (unlike.bit_length() + 7) // 8
            end = size - ((unlike & -unlike).bit_length() - 1) // 8
            return _encode((at + start, now[start:end]))
        changes = unlike.to_bytes(size)
        if size - changes.count(0) <= _FEW + size // 16:
            return _encode(_in_place(at, changes, now))
    return _encode(_shifted(at, was, now))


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


def _narrow(was: bytes, now: bytes) -> tuple[int, bytes, bytes]:
    """Leave out long equal ends. To compare bytes costs far less than to make numbers of them."""
    at, size = 0, len(was) if len(was) < len(now) else len(now)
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


def _in_place(at: int, changes: bytes, now: bytes) -> list[_Piece]:
    pieces: list[_Piece] = []
    cursor = -at
    for run in _CHANGED.finditer(changes.rstrip(b"\0")):
        start, end = run.span()
        pieces += (start - cursor, now[start:end])
        cursor = end
    return pieces


def _shifted(at: int, was: bytes, now: bytes) -> list[_Piece]:
    """Walk along both, `there` in the older and `here` in the newer, from change to change."""
    pieces: list[_Piece] = []
    cursor, there, here = -at, 0, 0
    while True:
        window = _WINDOW
        while (ahead := now[here : here + window]) == (known := was[there : there + window]):
            if len(ahead) < window:
                return pieces
            there, here, window = there + window, here + window, window + _WINDOW
        if (size := len(ahead)) != len(known):
            size = min(size, len(known))
            ahead, known = ahead[:size], known[:size]
        same = size - ((_number(ahead) ^ _number(known)).bit_length() + 7) // 8
        there, here = there + same, here + same
        if len(pieces) < _MAX_PIECES:
            length, found = _agree_again(was, there, now, here)
        else:
            length, found = len(now) - here, len(was)
        pieces += (there - cursor, now[here : here + length])
        if found != there + length:
            pieces.append((found - there - length,))
        cursor = there = found
        here += length


def _agree_again(was: bytes, there: int, now: bytes, here: int) -> tuple[int, int]:
    """The length of a change, roughly, and where in `was` the bytes that follow it are."""
    length = 4
    while len(anchor := now[here + length : here + length + _ANCHOR]) == _ANCHOR:
        reach = _REACH * length
        if (found := was.find(anchor, there, there + reach)) < 0 and length > _ANCHOR:
            found = was.rfind(anchor, max(0, there - reach), there + _ANCHOR)
        if found >= 0:
            return length, found
        length += length // 2 + 4
    return len(now) - here, len(was)
