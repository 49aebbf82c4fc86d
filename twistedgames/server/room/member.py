"""All that a room knows of the people in it. `Session` and `Connection` are the real things."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Raw

from twistedgames.server.timing.rate_limit import RateLimit


class InputSink(Protocol):
    """The short way by which one seat's real-time inputs reach its match."""

    epoch: int
    newest: int
    """The highest `seq` so far."""

    def take(self, seq: int, step: int | None, action: Raw | bytes, /) -> None:
        """Raises nothing but a `Refusal`."""


class DatagramLane(Protocol):
    open_until: float
    send: Callable[[bytes], None]


class Channel(Protocol):
    """A member's present connection."""

    inputs: InputSink | None
    lane: DatagramLane | None
    deliver: Callable[[bytes], None]
    offer: Callable[[bytes], None]
    """Delivers only if the client is keeping up."""


class Member(Protocol):
    player: int
    name: str
    bot: bool
    address: str | None
    profiles: dict[str, bytes | None]
    """By game: what is stored, or None for nothing yet. A game not here stores nothing."""
    chat_rate: RateLimit

    @property
    def connection(self) -> Channel | None: ...

    @property
    def log_fields(self) -> dict[str, object]: ...
