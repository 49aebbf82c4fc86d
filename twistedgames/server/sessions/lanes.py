"""The fast lane: inputs and real-time states by datagram, beside a connection's stream.

A token from `welcome` says whose datagram it is. A challenge, sent to its source address and
repeated by the client, proves that the address is really theirs. States take the lane only while
the client keeps reporting that it hears us, so any failure ends in the stream.
"""

from collections import Counter
from collections.abc import Callable, Iterable
from hashlib import blake2b
from random import Random
from typing import Any, Protocol

from msgspec import Raw

from twistedgames.server.limits import Limits
from twistedgames.server.sessions.connection import Connection
from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire.datagrams import (
    MAX_COMMANDS,
    MAX_DATAGRAM,
    PROOF_BYTES,
    TOKEN_BYTES,
    ReportWithCommands,
    decode_report,
    encode_challenge,
    encode_echo,
)
from twistedgames.wire.requests import Command
from twistedgames.wire.updates import BRIEF_REPORT, REPORT_HEAD, decode_command_list

# A client reports at least 20 times a second, so this is eight losses in a row.
TRUST_SECONDS = 0.4

_read_head, _HEAD = REPORT_HEAD.unpack_from, REPORT_HEAD.size


class DatagramPort(Protocol):
    def sender(self, peer: Any) -> Callable[[bytes], None]:
        """What sends a datagram to that peer. It never raises."""


class Lane:
    __slots__ = (
        "commanded",
        "connection",
        "has",
        "open_until",
        "peer",
        "rate",
        "send",
        "serial",
        "token",
    )

    send: Callable[[bytes], None]

    def __init__(self, connection: Connection, token: bytes) -> None:
        self.connection = connection
        self.token = token
        self.peer: object = None
        self.serial = self.has = -1
        self.commanded = (-1, 0)
        """The epoch and `seq` of the last command that it passed on."""
        self.open_until = 0.0
        self.rate = RateLimit()


class Lanes:
    def __init__(self, limits: Limits, entropy: Random) -> None:
        self.port: DatagramPort | None = None
        self.dropped: Counter[str] = Counter()
        """Datagrams, by cause. They get no log line, since anyone can send them."""
        self._limits, self._entropy = limits, entropy
        self._tokens: dict[Connection, bytes] = {}
        self._lanes: dict[bytes, Lane] = {}
        self._secret = self._entropy.randbytes(16)

    def open(self, connection: Connection) -> str | None:
        """Returns the token, which lasts as long as the connection; None if there is no UDP."""
        if self.port is None:
            return None
        token = self._tokens[connection] = self._entropy.randbytes(TOKEN_BYTES)
        connection.lane = self._lanes[token] = Lane(connection, token)
        return token.hex()

    def close(self, connection: Connection) -> None:
        if (token := self._tokens.pop(connection, None)) is not None:
            del self._lanes[token]
            connection.lane = None

    def take(self, arrived: Iterable[tuple[bytes, object]], now: float) -> list[tuple[bytes, Any]]:
        """Act on datagrams and their sources, and return those that are no reports."""
        limits, lanes, others = self._limits, self._lanes, []
        rate, burst = limits.messages_per_second, limits.message_burst
        for data, peer in arrived:
            if _HEAD <= len(data) <= MAX_DATAGRAM and data[0] == BRIEF_REPORT:
                _, token, proof, serial, hearing, wants_echo, has = _read_head(data)
                full = None
            elif (full := decode_report(data)) is not None:
                token, proof, serial, has = full.token, full.proof, full.serial, -1
                hearing, wants_echo = full.hearing, full.wants_echo
            else:
                others.append((data, peer))
                continue
            if (lane := lanes.get(token)) is None or lane.rate.take(now, rate, burst):
                self.dropped["too_fast" if lane else "unknown_token"] += 1
            elif serial <= lane.serial:
                self.dropped["stale"] += 1
            else:
                lane.serial, lane.has = serial, has
                if peer == lane.peer or self._follow(lane, proof, peer):
                    lane.open_until = now + TRUST_SECONDS if hearing else 0
                    if wants_echo:
                        lane.send(encode_echo(serial))
                if full is not None:
                    _take_full(lane, full)
                elif len(data) > _HEAD:
                    self._take_brief(lane, has & 0xFFFF, data[_HEAD:])
        return others

    def _take_brief(self, lane: Lane, epoch: int, body: bytes) -> None:
        """A line of inputs, and perhaps one of commands."""
        connection = lane.connection
        if (inputs := connection.inputs) is None or inputs.epoch != epoch:
            return
        first, _, second = body.partition(b"\n")
        commands = decode_command_list(second) if second else ()
        if commands is None or not inputs.take_list(first, connection.refuse):
            self.dropped["malformed"] += 1
        elif commands:
            _command(lane, epoch, commands)

    def _follow(self, lane: Lane, given: bytes, peer: object) -> bool:
        """Move the lane to a new address if that has proved itself, or else challenge it."""
        assert self.port is not None
        claim = lane.token + repr(peer).encode()
        proof = blake2b(claim, key=self._secret, digest_size=PROOF_BYTES).digest()
        send = self.port.sender(peer)
        if given != proof:
            # Smaller than any report, so a forged source address gains nothing.
            send(encode_challenge(proof))
            return False
        lane.peer, lane.send = peer, send
        return True


def _take_full(lane: Lane, report: ReportWithCommands) -> None:
    connection = lane.connection
    if (inputs := connection.inputs) is not None and inputs.epoch == report.epoch:
        inputs.take_each(report.inputs, connection.refuse)
        _command(lane, report.epoch, report.commands)


def _command(
    lane: Lane, epoch: int, commands: Iterable[tuple[int, int | None, float | None, Raw | bytes]]
) -> None:
    """They join the stream's messages. Those that must wait will come again."""
    connection = lane.connection
    for seq, ask, seen, command in commands:
        inputs, (last_epoch, last) = connection.inputs, lane.commanded
        if inputs is None or inputs.epoch != epoch or connection.backlog >= MAX_COMMANDS:
            return
        if seq > last or last_epoch != epoch:
            lane.commanded = epoch, seq
            connection.received(Command(Raw(bytes(command)), ask, seq, seen))
