"""A store that is slow, fails, and outlives the processes that use it.

A call has two moments: it takes effect, and later its caller hears. A failure may come before
the first or between the two, and so may the caller's death.
"""

from collections.abc import Callable, Coroutine
from functools import partial
from random import Random
from typing import Any, TypeVar

from attrs import Factory, define, frozen
from twisted.internet.defer import Deferred
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.ports.store import Store

T = TypeVar("T")


def at_once(call: Coroutine[Any, Any, T]) -> T:
    """The result of a call to a store that never waits."""
    try:
        call.send(None)
    except StopIteration as done:
        result: T = done.value
        return result
    raise TypeError("this needs a store that answers at once")


class StoreFault(Exception):
    pass


@frozen
class StoreHealth:
    seconds: float = 0
    """Each half of a call takes up to this long."""
    fails_before: float = 0
    """The share of calls that fail and have no effect."""
    fails_after: float = 0
    """The share of calls that take effect, and fail all the same."""


@define
class FaultyStore:
    clock: IReactorTime
    random: Random
    store: Store
    """It must answer at once, as `MemoryStore` does."""
    took_effect: Callable[[str, tuple[Any, ...], Any], None]
    """Hears the method, arguments and result of each call, before its caller does."""
    health: StoreHealth = StoreHealth()
    unanswered: dict["_Call", None] = Factory(dict)

    def release(self) -> None:
        """After the run, when nobody is looking: let the dead processes unwind."""
        while self.unanswered:
            self.unanswered.popitem()[0].answer.errback(StoreFault("the run is over"))


@define(eq=False)
class _Call:
    method: str
    arguments: tuple[Any, ...]
    keywords: dict[str, Any]
    answer: Deferred[Any]


class StoreClient:
    """A `Store` for one process. It passes on any method, so it needs no word of a new one."""

    def __init__(self, database: FaultyStore) -> None:
        self._disk = database
        self._alive = True
        self._on_the_way: list[_Call] = []

    def __getattr__(self, method: str) -> Callable[..., Any]:
        return partial(self._call, method)

    def kill(self) -> None:
        """Each call in flight takes effect now or never, and none returns."""
        self._alive = False
        calls, self._on_the_way = self._on_the_way, []
        for call in calls:
            if self._disk.random.random() < 0.5:
                self._apply(call)

    async def _call(self, method: str, /, *arguments: Any, **keywords: Any) -> Any:
        call = _Call(method, arguments, keywords, Deferred())
        self._disk.unanswered[call] = None
        self._on_the_way.append(call)
        self._later(self._arrive, call)
        return await call.answer

    def _later(self, act: Callable[..., None], *arguments: object) -> None:
        database = self._disk
        seconds = database.health.seconds * database.random.random()
        database.clock.callLater(seconds, lambda: act(*arguments) if self._alive else None)

    def _arrive(self, call: _Call) -> None:
        health, chance = self._disk.health, self._disk.random.random()
        self._on_the_way.remove(call)
        if chance < health.fails_before:
            result = StoreFault("the disk is full")
        else:
            result = self._apply(call)
            if chance < health.fails_before + health.fails_after:
                result = StoreFault("the answer was lost")
        self._later(self._answer, call, result)

    def _apply(self, call: _Call) -> Any:
        try:
            result = at_once(
                getattr(self._disk.store, call.method)(*call.arguments, **call.keywords)
            )
        except Exception as error:
            return error
        self._disk.took_effect(call.method, call.arguments, result)
        return result

    def _answer(self, call: _Call, result: object) -> None:
        del self._disk.unanswered[call]
        if isinstance(result, Exception):
            call.answer.errback(result)
        else:
            call.answer.callback(result)
