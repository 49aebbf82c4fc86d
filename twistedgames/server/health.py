"""Whether the ticker and the store are alive."""

from twisted.internet.defer import Deferred, TimeoutError
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.event_log import EventLog
from twistedgames.server.ports.store import Store
from twistedgames.server.timing.ticker import Ticker
from twistedgames.server.timing.waiters import Waiters

STUCK_SECONDS = 2
# Anyone may ask, so one probe of the store answers for this long.
FRESH_SECONDS = 1


class Health:
    def __init__(self, clock: IReactorTime, log: EventLog, store: Store, ticker: Ticker) -> None:
        self._clock, self._log, self._store, self._ticker = clock, log, store, ticker
        self._waiters = Waiters()
        self._fresh_until = 0.0
        self._store_fault: str | None = None

    @property
    def ticking(self) -> bool:
        """The ticker runs, or has nothing to run."""
        return not self._ticker or self._clock.seconds() - self._ticker.now < STUCK_SECONDS

    async def faults(self) -> list[str]:
        """Empty when all is well. They are for strangers' eyes, so the cause goes to the log."""
        if self._clock.seconds() >= self._fresh_until:
            probed = self._waiters.wait()
            if len(self._waiters) == 1:
                Deferred.fromCoroutine(self._refresh())
            await probed
        faults = [self._store_fault] if self._store_fault else []
        return faults if self.ticking else [*faults, "the ticker is stuck"]

    async def _refresh(self) -> None:
        self._store_fault = await self._probe()
        self._fresh_until = self._clock.seconds() + FRESH_SECONDS
        self._waiters.wake()

    async def _probe(self) -> str | None:
        try:
            probe = Deferred.fromCoroutine(self._store.probe())
            await probe.addTimeout(STUCK_SECONDS, self._clock)
        except TimeoutError:
            self._log.error("store.failed", cause="it does not answer")
            return "the store does not answer"
        except Exception as error:
            self._log.error("store.failed", cause=str(error) or type(error).__name__)
            return "the store cannot write"
        return None
