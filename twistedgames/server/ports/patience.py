"""Store calls on which a player's request waits, outside any room's outbox."""

from collections.abc import Coroutine
from typing import Any, TypeVar

from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.event_log import EventLog
from twistedgames.wire.errors import Code, Refusal

T = TypeVar("T")

PATIENCE_SECONDS = 5
STORE_AWAY = "The server cannot reach its storage at the moment. Try again shortly."


async def from_store(call: Coroutine[Any, Any, T], clock: IReactorTime, log: EventLog) -> T:
    """The call's result, or a `Refusal` if the store fails or hangs."""
    try:
        return await Deferred.fromCoroutine(call).addTimeout(PATIENCE_SECONDS, clock)
    except Refusal:
        raise
    except Exception as error:
        log.error("store.failed", cause=str(error) or type(error).__name__)
        raise Refusal(Code.UNAVAILABLE, STORE_AWAY) from None
