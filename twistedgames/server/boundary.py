"""Keeps one room's failure, or one classic client's, from reaching the others."""

from collections.abc import Callable
from types import TracebackType

from twisted.python.failure import Failure

from twistedgames.wire.errors import Refusal

# A game that calls sys.exit() ends its room, not the daemon.
BUG = (Exception, SystemExit)


class FailureBoundary:
    """Inside `with boundary:`, any exception but a `Refusal` goes to `failed`."""

    __slots__ = ("_failed",)

    def __init__(self, failed: Callable[[Failure], None]) -> None:
        self._failed = failed

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if not isinstance(error, BUG) or isinstance(error, Refusal):
            return False
        self._failed(Failure(error, type(error), traceback))
        return True

    def fail(self) -> None:
        """For an `except BUG:` clause, where even a `with` costs too much."""
        self._failed(Failure())
