"""Turns one connection's updates back into whole views."""

from collections.abc import Callable
from typing import Generic, TypeVar

from twistedgames.wire import differences
from twistedgames.wire.codec import Garbled
from twistedgames.wire.datagrams import nearest
from twistedgames.wire.requests import Resync
from twistedgames.wire.updates import MAX_BASELINES, Update, stamp

View = TypeVar("View")

# More than the server keeps, because updates may come out of order.
_KEPT = 2 * MAX_BASELINES


class Updates(Generic[View]):
    """It lasts from one `layout` to the next."""

    def __init__(
        self, epoch: int, unpack: Callable[[bytes], View], send: Callable[[Resync], object]
    ) -> None:
        self.epoch = epoch
        self._unpack, self._send = unpack, send
        self._views: dict[int, bytes] = {}
        """Packed, by step. Only the steps' low 16 bits and their order are sure to be right."""
        self._newest = 0
        self._asked = False

    @property
    def newest(self) -> int:
        """The stamp to report."""
        return stamp(self.epoch, self._newest)

    def read(self, update: Update) -> View | None:
        """None if it is stale or foreign, or if a whole view had to be asked for."""
        if update.epoch != self.epoch:
            return None
        step = nearest(update.step, self._newest) if self._views else update.step
        stale = bool(self._views) and step <= self._newest
        try:
            packed = self._rebuild(step, update)
            view = None if stale else self._unpack(packed)
        except Garbled:
            if not (stale or self._asked):
                self._asked = True
                self._send(Resync())
            return None
        # Even a stale one may be the baseline of the stream's next.
        self._views[step] = packed
        if len(self._views) > _KEPT:
            del self._views[min(self._views)]
        if not stale:
            self._newest = step
        self._asked = self._asked and update.back > 0
        return view

    def _rebuild(self, step: int, update: Update) -> bytes:
        if not update.back:
            return update.body
        if (old := self._views.get(step - update.back)) is None:
            raise Garbled("an update is against a state that never came")
        return differences.apply(old, update.body)
