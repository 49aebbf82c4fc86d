"""What must always hold, and the record of a run."""

from collections import Counter
from enum import Enum
from hashlib import blake2b

from twisted.internet.interfaces import IReactorTime


class Invariant(Enum):
    SAVED = "no announced move is lost"
    ONCE = "no result counts twice"
    ONE_OWNER = "no seat has two owners"
    SECRET = "no hidden card leaks"
    REPLAYS = "every replay reproduces its result"
    ENDS = "every match ends once the faults stop"
    COMMAND = "a command takes effect once"
    PROFILE = "a profile is stored once"
    BRACKET = "nobody is in two matches, and no result advances twice"
    FAIR = "nobody is stranded, or takes another's share"
    NO_TRACEBACK = "nothing raises"


class Violation(AssertionError):
    def __init__(self, seed: int, seconds: float, invariant: Invariant, detail: str) -> None:
        super().__init__(f'seed {seed} breaks "{invariant.value}" at {seconds:.3f} s: {detail}')
        self.invariant = invariant


class Verdict:
    """Keeps the first violation, since one raised inside the server would be caught there."""

    def __init__(self, seed: int, clock: IReactorTime) -> None:
        self.violation: Violation | None = None
        self.trace: list[str] = []
        """Every fault, write, log line and message, in order."""
        self.counts: Counter[str] = Counter()
        self._seed = seed
        self._clock = clock

    @property
    def fingerprint(self) -> str:
        """The same for two runs only if the same things happened at the same times."""
        return blake2b("\n".join(self.trace).encode(), digest_size=8).hexdigest()

    def note(self, kind: str, detail: object = "") -> None:
        self.counts[kind] += 1
        self.trace.append(f"{self._clock.seconds():9.4f} {kind} {detail}")

    def require(self, holds: object, invariant: Invariant, otherwise: str) -> None:
        if not holds:
            self.fail(invariant, otherwise)

    def fail(self, invariant: Invariant, detail: str) -> None:
        if self.violation is None:
            self.violation = Violation(self._seed, self._clock.seconds(), invariant, detail)
            self.note("VIOLATION", detail)
