"""A rate limit."""

from attrs import define


@define
class Bucket:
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

    def wait(self, now: float, per_second: float, burst: int) -> float:
        """What `take` would return."""
        return Bucket(self._full_at).take(now, per_second, burst)

    def full(self, now: float) -> bool:
        return self._full_at <= now
