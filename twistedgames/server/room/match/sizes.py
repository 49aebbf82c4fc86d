"""The limits on what a game may make the server hold and send."""

from contextlib import suppress

from msgspec import Raw, msgpack

from twistedgames.engine.match import AnyMatch
from twistedgames.server.boundary import OverLimit
from twistedgames.server.limits import Limits
from twistedgames.wire import codec


def encode_view(view: object, limits: Limits) -> Raw:
    encoded = codec.embed(view)
    require_within(len(encoded), limits.view_bytes, "a view")
    return encoded


def weigh_rules(match: AnyMatch, limits: Limits) -> None:
    """Other people's objects, such as a `chess.Board`, weigh nothing here."""
    with suppress(TypeError, OverflowError, RecursionError):
        size = len(msgpack.encode(match.rules, enc_hook=lambda _: None))
        require_within(size, limits.rules_bytes, "a state")


def require_within(size: int, limit: int, what: str) -> None:
    if size > limit:
        raise OverLimit(f"has {what} of {size:,} bytes, and the limit is {limit:,}")
