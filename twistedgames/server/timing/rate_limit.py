"""Rate limits, for one caller or for more than can be listed."""

from collections.abc import Hashable
from itertools import islice

from attrs import define

MIN_KEYS = 256
MAX_KEYS = 50_000


@define
class RateLimit:
    """A token bucket, kept as the time at which it will be full again."""

    _full_at: float = 0

    def take(self, now: float, per_second: float, burst: int) -> float:
        """Take a token and return 0, or else return the seconds until there is one."""
        full_at = (now if self._full_at < now else self._full_at) + 1 / per_second
        wait = full_at - now - burst / per_second
        # Rounding must not refuse the last token of a burst, or one that was waited for.
        if wait > 1e-4:
            return wait
        self._full_at = full_at
        return 0

    def spend(self, now: float, per_second: float, burst: float, cost: float) -> float:
        """For what can no longer be refused. Returns the seconds until its debt is paid, or 0."""
        self._full_at = max(self._full_at, now) + cost / per_second
        return max(0, self._full_at - now - burst / per_second)

    def wait(self, now: float, per_second: float, burst: int) -> float:
        """What `take` would return."""
        return RateLimit(self._full_at).take(now, per_second, burst)

    def full(self, now: float) -> bool:
        return self._full_at <= now


class KeyedRateLimit:
    """A token bucket for each key. One that has filled up again is forgotten, without a timer."""

    def __init__(self) -> None:
        self._buckets: dict[Hashable, RateLimit] = {}
        self._sweep_at = MIN_KEYS

    def __len__(self) -> int:
        return len(self._buckets)

    def wait(self, key: Hashable, now: float, per_second: float, burst: int) -> float:
        """The seconds until `take` would give a token."""
        bucket = self._buckets.get(key)
        return 0 if bucket is None else bucket.wait(now, per_second, burst)

    def take(self, key: Hashable, now: float, per_second: float, burst: int) -> float:
        """Take a token and return 0, or else return the seconds until there is one."""
        if len(self._buckets) >= self._sweep_at:
            self._sweep(now)
        return self._buckets.setdefault(key, RateLimit()).take(now, per_second, burst)

    def _sweep(self, now: float) -> None:
        newest_first = reversed(self._buckets.items())
        owing = ((key, bucket) for key, bucket in newest_first if not bucket.full(now))
        self._buckets = dict(reversed(list(islice(owing, MAX_KEYS // 2))))
        self._sweep_at = max(MIN_KEYS, 2 * len(self._buckets))
