"""Timers that ignore changes to the wall clock."""

import time
from typing import Any


def use_monotonic_time(reactor: Any) -> None:
    """Twisted's timers follow the wall clock, so setting it back would stall every one.

    The new clock starts from the old one's reading, which keeps timers already set in place.
    """
    # Unlike time.monotonic, perf_counter is finer than a tick on every Windows Python.
    offset = reactor.seconds() - time.perf_counter()
    reactor.seconds = lambda: time.perf_counter() + offset
