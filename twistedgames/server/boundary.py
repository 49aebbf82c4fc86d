"""Keeps one room's failure, or one classic client's, from reaching the others."""

from collections.abc import Callable
from types import TracebackType

from twisted.python.failure import Failure

from twistedgames.wire.errors import Refusal


class OverLimit(Exception):
    """A game has outgrown a limit. The message gives no secret away, so players may read it."""


class Stuck(BaseException):
    """Raised inside a game's hook that does not return. `except Exception` does not stop it."""


class FailureBoundary:
    """Inside `with boundary:`, anything raised but a `Refusal` goes to `failed`.

    So a game that calls sys.exit() ends its room, not the daemon. Do not `await` inside it.
    """

    __slots__ = ("_failed",)

    def __init__(self, failed: Callable[[Failure], None]) -> None:
        self._failed = failed

    def __enter__(self) -> None:
        pass

    def __exit__(
        self, kind: object, error: BaseException | None, traceback: TracebackType | None
    ) -> bool:
        if error is None or isinstance(error, Refusal):
            return False
        self._failed(Failure(error, type(error), traceback))
        return True

    def fail(self) -> None:
        """For an `except BaseException:` clause, where even a `with` costs too much."""
        self._failed(Failure())
