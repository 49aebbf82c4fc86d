"""What happens too often to log. The metrics read it."""

from collections import Counter

from attrs import Factory, define


@define
class Counts:
    refusals: Counter[str] = Factory(Counter)
    """By error code."""
    skipped_states: int = 0
    slow_readers: int = 0
