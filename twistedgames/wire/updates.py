"""Real time for a client that asks for differences: updates down, and brief reports up.

docs/protocol.md gives the layouts. An update is the same bytes in a datagram and on the stream.
"""

import struct
from collections.abc import Callable, Iterable
from functools import cache
from typing import Annotated, Any, Final, NamedTuple, TypeAlias

import msgspec
from msgspec import Meta, Raw

from twistedgames.wire.datagrams import MAX_COMMANDS, MAX_INPUTS
from twistedgames.wire.requests import Count

UPDATE: Final = 5
BRIEF_REPORT: Final = 6
MAX_STEPS_BACK: Final = 255
MAX_BASELINES: Final = 32
"""An update is against one of the last so many that its client was sent."""

UPDATE_HEAD: Final = struct.Struct("<BIBB")
"""`UPDATE`, the stamp, the ack, and how many steps back its baseline is."""
REPORT_HEAD: Final = struct.Struct("<B8s4sI??I")
"""`BRIEF_REPORT`, token, proof, serial, hearing, wants echo, and the newest update's stamp."""

UNREADABLE: Final = (msgspec.DecodeError, RecursionError, UnicodeDecodeError)

InputList: TypeAlias = list[tuple[int, int | None, Any]]
_Commands: TypeAlias = Annotated[
    list[tuple[Count, Count | None, float | None, Raw]], Meta(max_length=MAX_COMMANDS)
]


class Update(NamedTuple):
    epoch: int
    step: int
    """The low 16 bits."""
    ack: int
    """The low 8 bits of the `seq` that its receiver's seat last had played."""
    back: int
    body: bytes
    """The packed view if `back` is 0, and otherwise a difference."""


def stamp(epoch: int, step: int) -> int:
    """Names an update: the epoch in the low 16 bits, and the step's low 16 above them."""
    return epoch | (step & 0xFFFF) << 16


def decode_update(data: bytes) -> Update | None:
    if len(data) < UPDATE_HEAD.size or data[0] != UPDATE:
        return None
    _, stamped, ack, back = UPDATE_HEAD.unpack_from(data)
    return Update(stamped & 0xFFFF, stamped >> 16, ack, back, data[UPDATE_HEAD.size :])


def encode_list(items: Iterable[tuple[Any, ...]]) -> bytes:
    """Inputs or commands, each of which ends with its JSON."""
    return msgspec.json.encode([(*head, Raw(encoded)) for *head, encoded in items])


def encode_brief_report(head: bytes, inputs: list[Any], commands: list[Any]) -> bytes:
    if commands:
        return head + encode_list(inputs) + b"\n" + encode_list(commands)
    return head + encode_list(inputs) if inputs else head


def _input_list_decoder(action: Any) -> Callable[[bytes], InputList]:
    """It checks the actions' type as it reads them."""
    inputs = Annotated[list[tuple[Count, Count | None, action]], Meta(max_length=MAX_INPUTS)]
    return msgspec.json.Decoder(inputs).decode


input_list_decoder: Callable[[Any], Callable[[bytes], InputList]] = cache(_input_list_decoder)


def decode_input_list(data: bytes) -> InputList | None:
    """With the actions left as JSON. None if it is no such list."""
    return _or_none(input_list_decoder(Raw), data)


def decode_command_list(data: bytes) -> _Commands | None:
    return _or_none(_decode_commands, data)


_decode_commands = msgspec.json.Decoder(_Commands).decode


def _or_none(decode: Callable[[bytes], list[Any]], data: bytes) -> list[Any] | None:
    try:
        return decode(data)
    except UNREADABLE:
        return None
