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
    PROOF_BYTES,
    TOKEN_BYTES,
    Report,
    ReportWithCommands,
    decode_report,
    encode_challenge,
    encode_echo,
)
from twistedgames.wire.errors import Refusal
from twistedgames.wire.requests import Command

# A client reports at least 20 times a second, so this is eight losses in a row.
TRUST_SECONDS = 0.4


class DatagramPort(Protocol):
    def sender(self, peer: Any) -> Callable[[bytes], None]:
        """What sends a datagram to that peer. It never raises."""


class Lane:
    __slots__ = ("commanded", "connection", "open_until", "peer", "rate", "send", "serial", "token")

    send: Callable[[bytes], None]

    def __init__(self, connection: Connection, token: bytes) -> None:
        self.connection = connection
        self.token = token
        self.peer: object = None
        self.serial = -1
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
            if (report := decode_report(data)) is None:
                others.append((data, peer))
            elif (lane := lanes.get(report.token)) is None:
                self.dropped["unknown_token"] += 1
            elif lane.rate.take(now, rate, burst):
                self.dropped["too_fast"] += 1
            elif report.serial <= lane.serial:
                self.dropped["stale"] += 1
            else:
                lane.serial = report.serial
                if peer == lane.peer or self._follow(lane, report, peer):
                    lane.open_until = now + TRUST_SECONDS if report.hearing else 0
                    if report.wants_echo:
                        lane.send(encode_echo(report.serial))
                if report.inputs:
                    _pass_inputs(lane.connection, report)
                if report.commands:
                    _command(lane, report)
        return others

    def _follow(self, lane: Lane, report: Report, peer: object) -> bool:
        """Move the lane to a new address if that has proved itself, or else challenge it."""
        assert self.port is not None
        claim = lane.token + repr(peer).encode()
        proof = blake2b(claim, key=self._secret, digest_size=PROOF_BYTES).digest()
        send = self.port.sender(peer)
        if report.proof != proof:
            # Smaller than any report, so a forged source address gains nothing.
            send(encode_challenge(proof))
            return False
        lane.peer, lane.send = peer, send
        return True


def _pass_inputs(connection: Connection, report: Report) -> None:
    inputs = connection.inputs
    if inputs is None or inputs.epoch != report.epoch:
        return
    for seq, step, action in report.inputs:
        if seq > inputs.newest:
            try:
                inputs.take(seq, step, action)
            except Refusal as refusal:
                # The client repeats an input until a later one is taken. One error will do.
                inputs.newest = seq
                connection.refuse(refusal)


def _command(lane: Lane, report: ReportWithCommands) -> None:
    """They join the stream's messages. Those that must wait will come again."""
    connection = lane.connection
    for seq, ask, seen, command in report.commands:
        inputs, (epoch, last) = connection.inputs, lane.commanded
        if inputs is None or inputs.epoch != report.epoch or connection.backlog >= MAX_COMMANDS:
            return
        if seq > last or epoch != report.epoch:
            lane.commanded = report.epoch, seq
            connection.received(Command(Raw(command), ask, seq, seen))
