"""A rate limit for things that come in different sizes, and cannot be refused once read."""

from attrs import define


@define
class Allowance:
    per_second: float
    burst: float
    _full_at: float = 0

    def spend(self, now: float, amount: float) -> float:
        """Returns the seconds for which this has overdrawn it, or 0."""
        self._full_at = max(self._full_at, now) + amount / self.per_second
        return max(0, self._full_at - now - self.burst / self.per_second)
