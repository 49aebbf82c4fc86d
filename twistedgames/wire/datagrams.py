"""The fast lane's datagrams. docs/protocol.md gives the layouts and the handshake.

Each is disposable: whatever one says, the next says again or replaces.
"""

import struct
from collections.abc import Sequence
from typing import Annotated, Any, Final, NamedTuple

import msgspec
from msgspec import Meta, Struct, msgpack

from twistedgames.wire.requests import Count

# Under any path's MTU, so nothing is ever fragmented.
MAX_DATAGRAM: Final = 1199
MAX_INPUTS: Final = 8
MAX_COMMANDS: Final = 32
TOKEN_BYTES: Final = 8
PROOF_BYTES: Final = 4
EPOCHS: Final = 1 << 16

STATE: Final = 1
ECHO: Final = 2
CHALLENGE: Final = 3
COUNTED_STATE: Final = 4

_STATE_HEADER = struct.Struct("<BHH")
_ECHO = struct.Struct("<BI")


class Report(Struct, array_like=True, frozen=True, gc=False):
    """What a client sends, unless it takes differences."""

    token: bytes
    proof: bytes
    """The last challenge that the client received, or empty."""
    serial: Annotated[int, Meta(ge=0, lt=1 << 32)]
    hearing: bool
    """The daemon's datagrams are arriving, so states may take the lane."""
    wants_echo: bool
    epoch: int
    inputs: Annotated[list[tuple[Count, Count | None, bytes]], Meta(max_length=MAX_INPUTS)]
    """Those not yet acknowledged, oldest first: `seq`, `step`, and the action as JSON."""


class ReportWithCommands(Report, frozen=True):
    """Any report reads as one. One that has no commands is sent without their place."""

    commands: Annotated[
        tuple[tuple[Count, Count | None, float | None, bytes], ...], Meta(max_length=MAX_COMMANDS)
    ] = ()
    """From the oldest that is not yet taken: `seq`, `ask`, `seen`, and the command as JSON."""


class LaneState(NamedTuple):
    epoch: int
    step: int
    """The low 16 bits; see `nearest`."""
    body: bytes
    """The low 8 bits of each seat's ack, and then the packed view."""
    seats: int | None = None
    """How many acks there are, in a match whose seats may change."""


class Echo(NamedTuple):
    serial: int


class Challenge(NamedTuple):
    proof: bytes


encode_report = msgpack.Encoder().encode
_decode_report = msgpack.Decoder(ReportWithCommands).decode


def encode_full_report(head: Sequence[object], inputs: list[Any], commands: list[Any]) -> bytes:
    """`head` is the fields before the inputs."""
    return encode_report([*head, inputs, commands] if commands else [*head, inputs])


def decode_report(data: bytes) -> ReportWithCommands | None:
    try:
        return _decode_report(data) if len(data) <= MAX_DATAGRAM else None
    except (msgspec.DecodeError, RecursionError):
        return None


def steps_per_state(steps_per_second: int) -> int:
    """A client gets a state after each step, up to 30 a second."""
    return max(1, steps_per_second // 30)


def encode_state(epoch: int, step: int, acks: Sequence[int], view: bytes) -> bytes:
    return _STATE_HEADER.pack(STATE, epoch, step & 0xFFFF) + bytes([n & 0xFF for n in acks]) + view


def encode_counted_state(epoch: int, step: int, acks: Sequence[int], view: bytes) -> bytes:
    """A datagram may overtake the news of a newcomer, so this one says how many acks it has."""
    counted = bytes([len(acks), *(n & 0xFF for n in acks)])
    return _STATE_HEADER.pack(COUNTED_STATE, epoch, step & 0xFFFF) + counted + view


def encode_echo(serial: int) -> bytes:
    return _ECHO.pack(ECHO, serial)


def encode_challenge(proof: bytes) -> bytes:
    return bytes([CHALLENGE]) + proof


def decode_answer(data: bytes) -> LaneState | Echo | Challenge | None:
    """Read a daemon's datagram."""
    if len(data) > _STATE_HEADER.size and data[0] == STATE:
        _, epoch, step = _STATE_HEADER.unpack_from(data)
        return LaneState(epoch, step, data[_STATE_HEADER.size :])
    if len(data) > _STATE_HEADER.size and data[0] == COUNTED_STATE:
        _, epoch, step = _STATE_HEADER.unpack_from(data)
        return LaneState(epoch, step, data[_STATE_HEADER.size + 1 :], data[_STATE_HEADER.size])
    if len(data) == _ECHO.size and data[0] == ECHO:
        return Echo(_ECHO.unpack(data)[1])
    if len(data) == 1 + PROOF_BYTES and data[0] == CHALLENGE:
        return Challenge(data[1:])
    return None


def nearest(low_bits: int, known: int) -> int:
    """The step that ends in these 16 bits and is nearest to a known one."""
    return known + ((low_bits - known + 0x8000) & 0xFFFF) - 0x8000


def latest(low_bits: int, newest: int) -> int:
    """The `seq` that ends in these 8 bits and is the last one up to `newest`."""
    return newest - ((newest - low_bits) & 0xFF)
