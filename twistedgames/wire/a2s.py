"""A2S, the query protocol of Valve's server browser, as far as a daemon and its finder need it.

A query must repeat a challenge that the server gave to that address. Until it does, it gets only
the challenge, which is no longer than the shortest query: a forged sender gains nothing.
"""

import struct
import sys
from collections.abc import Iterable
from enum import Enum
from itertools import islice

from attrs import frozen

from twistedgames.wire.datagrams import MAX_DATAGRAM

DISCOVERY_PORT = 7421
PREFIX = b"\xff\xff\xff\xff"
FOLDER = "twistedgames"
MAX_COUNT = 255

_CHALLENGE = PREFIX + b"A"
_INFO = PREFIX + b"I"
_PLAYERS = PREFIX + b"D"
_RULES = PREFIX + b"E"
_CHALLENGE_BYTES = 4
_PROTOCOL = 17
_SYSTEM = {"win32": b"w", "darwin": b"m"}.get(sys.platform, b"l")
_COUNTS = struct.Struct("<HBBBcc??")
_HAS_PORT, _HAS_KEYWORDS = 0x80, 0x20


class Question(Enum):
    INFO = PREFIX + b"TSource Engine Query\0"
    PLAYER = PREFIX + b"U"
    RULES = PREFIX + b"V"


@frozen
class Query:
    question: Question
    challenge: bytes = b""

    def encode(self) -> bytes:
        return self.question.value + self.challenge


@frozen
class Challenge:
    value: bytes

    def encode(self) -> bytes:
        return _CHALLENGE + self.value


@frozen(kw_only=True)
class Info:
    name: str
    map: str
    players: int
    max_players: int
    bots: int
    password: bool
    version: str
    port: int
    id: str
    """Tells one daemon at two addresses from two daemons. It is new at each start."""

    def encode(self) -> bytes:
        counts = (min(count, MAX_COUNT) for count in (self.players, self.max_players, self.bots))
        return b"".join(
            [
                _INFO + bytes([_PROTOCOL]),
                *map(_string, (self.name, self.map, FOLDER, FOLDER)),
                _COUNTS.pack(0, *counts, b"d", _SYSTEM, self.password, False),
                _string(self.version),
                struct.pack("<BH", _HAS_PORT | _HAS_KEYWORDS, self.port),
                # The count again, because a byte cannot hold a big server's.
                _string(f"id={self.id},players={self.players}"),
            ]
        )


@frozen
class Player:
    name: str
    score: int
    seconds: float


def encode_players(players: Iterable[Player]) -> bytes:
    """As many as fit in one datagram."""
    entries = _fitting(
        bytes([index]) + _string(player.name) + struct.pack("<if", player.score, player.seconds)
        for index, player in enumerate(islice(players, MAX_COUNT))
    )
    return _PLAYERS + bytes([len(entries)]) + b"".join(entries)


def encode_rules(rules: Iterable[tuple[str, object]]) -> bytes:
    """As many as fit in one datagram."""
    entries = _fitting(_string(name) + _string(str(value)) for name, value in rules)
    return _RULES + struct.pack("<H", len(entries)) + b"".join(entries)


def decode_query(data: bytes) -> Query | None:
    if len(data) < len(_CHALLENGE) + _CHALLENGE_BYTES or len(data) > MAX_DATAGRAM:
        return None
    for question in Question:
        if data.startswith(question.value):
            return Query(question, data[len(question.value) :][:_CHALLENGE_BYTES])
    return None


def decode_reply(data: bytes) -> Challenge | Info | None:
    """None for anything else, which includes the INFO of another game. Text is not cleaned."""
    if data.startswith(_CHALLENGE) and len(data) == len(_CHALLENGE) + _CHALLENGE_BYTES:
        return Challenge(data[len(_CHALLENGE) :])
    if data.startswith(_INFO) and len(data) <= MAX_DATAGRAM:
        try:
            return _decode_info(data[len(_INFO) + 1 :])
        except (ValueError, struct.error):
            pass
    return None


def _decode_info(data: bytes) -> Info | None:
    name, map, folder, _, data = data.split(b"\0", 4)
    _, players, max_players, bots, _, _, password, _ = _COUNTS.unpack_from(data)
    version, data = data[_COUNTS.size :].split(b"\0", 1)
    flags, port = struct.unpack_from("<BH", data)
    if _text(folder) != FOLDER or not flags & _HAS_PORT or not port:
        return None
    keywords = data[3:].split(b"\0")[0] if flags & _HAS_KEYWORDS else b""
    tags = dict(tag.partition("=")[::2] for tag in _text(keywords).split(","))
    exact = tags.get("players", "")
    return Info(
        name=_text(name),
        map=_text(map),
        players=int(exact) if exact.isdecimal() and len(exact) <= 7 else players,
        max_players=max_players,
        bots=bots,
        password=password,
        version=_text(version),
        port=port,
        id=tags.get("id", ""),
    )


def _fitting(entries: Iterable[bytes]) -> list[bytes]:
    room, kept = MAX_DATAGRAM - len(_RULES) - 2, []
    for entry in entries:
        if (room := room - len(entry)) < 0:
            break
        kept.append(entry)
    return kept


def _string(text: str) -> bytes:
    return text.encode(errors="replace").replace(b"\0", b"") + b"\0"


def _text(data: bytes) -> str:
    return data.decode(errors="replace")
