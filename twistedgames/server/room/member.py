"""All that a room knows of the people in it. `Session` and `Connection` are the real things."""

from collections.abc import Callable
from typing import Protocol

from msgspec import Raw

from twistedgames.server.timing.rate_limit import RateLimit
from twistedgames.wire.errors import Refusal
from twistedgames.wire.updates import InputList


class InputSink(Protocol):
    """The short way by which one seat's real-time inputs reach its match."""

    epoch: int
    newest: int
    """The highest `seq` so far."""

    def take(self, seq: int, step: int | None, action: Raw | bytes, /) -> None:
        """Raises nothing but a `Refusal`."""

    def take_each(self, inputs: InputList, refuse: Callable[[Refusal], None], /) -> None:
        """Inputs that their sender may repeat, with the actions as JSON."""

    def take_list(self, data: bytes, refuse: Callable[[Refusal], None], /) -> bool:
        """The same as one JSON array, which is decoded just once. False if it is none."""


class DatagramLane(Protocol):
    open_until: float
    has: int
    """The stamp of the newest update that its client has reported."""
    send: Callable[[bytes], None]


class Channel(Protocol):
    """A member's present connection."""

    inputs: InputSink | None
    lane: DatagramLane | None
    deliver: Callable[[bytes], None]
    offer: Callable[[bytes], None]
    """Delivers only if the client is keeping up."""
    offer_update: Callable[[bytes], bool]
    differences: bool
    wants_whole: bool


class Member(Protocol):
    player: int
    name: str
    bot: bool
    screen: bool
    address: str | None
    profiles: dict[str, bytes | None]
    """By game: what is stored, or None for nothing yet. A game not here stores nothing."""
    chat_rate: RateLimit

    @property
    def connection(self) -> Channel | None: ...

    @property
    def room(self) -> object | None: ...

    @property
    def log_fields(self) -> dict[str, object]: ...
