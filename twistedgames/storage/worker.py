"""The store's thread, and the batches that it is given.

One batch is under way at a time, and whatever is asked meanwhile makes up the next. So the
slower the disk, the more writes share a transaction and its one flush.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import Any, Concatenate, ParamSpec, TypeVar

from attrs import define
from sqlalchemy import Connection
from twisted.internet.defer import Deferred, fail, succeed
from twisted.internet.interfaces import IDelayedCall
from twisted.python.failure import Failure

from twistedgames.server.ports.archive import StoreError
from twistedgames.storage.database import Database

T = TypeVar("T")
P = ParamSpec("P")

# A transaction costs as much as dozens of rows, so rows for which nobody waits gather this long.
GATHER_SECONDS = 0.15
MAX_BATCH = 1_000
# A room or a connection has one call waiting at most, so only a bug gets near this.
MAX_WAITING = 100_000


@define(eq=False)
class _Job:
    work: Callable[..., Any]
    writes: bool
    row: object = None
    """If set, `work` takes the rows of all its jobs at once."""
    result: Any = None


class Worker:
    def __init__(self, reactor: Any, database: Database) -> None:
        self._reactor = reactor
        self._database = database
        self._thread = ThreadPoolExecutor(1, "store")
        self._waiting: dict[_Job, Deferred[Any]] = {}
        self._urgent = self._busy = self._stopped = False
        self._timer: IDelayedCall | None = None

    def read(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Deferred[T]:
        return self._submit(_Job(lambda db: work(db, *args, **kwargs), writes=False))

    def write(
        self, work: Callable[Concatenate[Connection, P], T], *args: P.args, **kwargs: P.kwargs
    ) -> Deferred[T]:
        """Fires once it is durable. `work` may be rolled back and run again."""
        return self._submit(_Job(lambda db: work(db, *args, **kwargs), writes=True))

    def write_row(
        self, work: Callable[[Connection, Sequence[T]], None], row: T, *, urgent: bool
    ) -> Deferred[None]:
        return self._submit(_Job(work, True, row), urgent=urgent)

    def call(self, work: Callable[[], T]) -> Deferred[T]:
        """Run something that is no statement, between two batches."""
        done: Deferred[T] = Deferred()

        def run() -> None:
            try:
                self._reactor.callFromThread(done.callback, work())
            except Exception:
                self._reactor.callFromThread(done.errback, Failure())

        self._thread.submit(run)
        return done

    def stop(self) -> Deferred[None]:
        """Close the database after the batch that is under way. What waits is never answered."""
        if self._stopped:
            return succeed(None)
        self._stopped = True
        if self._timer is not None:
            self._timer.cancel()
            self._timer = None
        closed = self.call(self._database.close)
        self._thread.shutdown(wait=False)
        return closed

    def _submit(self, job: _Job, *, urgent: bool = True) -> Deferred[Any]:
        if self._stopped or len(self._waiting) >= MAX_WAITING:
            return fail(StoreError("it is closed" if self._stopped else "too much waits for it"))
        done: Deferred[Any] = Deferred(lambda _: self._withdraw(job))
        self._waiting[job] = done
        self._urgent |= urgent
        self._schedule()
        return done

    def _withdraw(self, job: _Job) -> None:
        self._waiting.pop(job, None)

    def _schedule(self) -> None:
        if self._busy or self._stopped or not self._waiting:
            return
        if self._timer is None:
            self._timer = self._reactor.callLater(0 if self._urgent else GATHER_SECONDS, self._send)
        elif self._urgent:
            self._timer.reset(0)

    def _send(self) -> None:
        batch = {job: self._waiting.pop(job) for job in list(self._waiting)[:MAX_BATCH]}
        self._timer, self._busy, self._urgent = None, True, bool(self._waiting)
        self.call(lambda: self._run(list(batch))).addCallback(lambda _: self._deliver(batch))

    def _deliver(self, batch: dict[_Job, Deferred[Any]]) -> None:
        for job, done in batch.items():
            # Its caller may have lost patience and cancelled.
            if not done.called:
                (done.errback if isinstance(job.result, StoreError) else done.callback)(job.result)
        self._busy = False
        self._schedule()

    def _run(self, batch: list[_Job]) -> None:
        # Reads go apart, so that they work on a full disk.
        for writes in (True, False):
            jobs = [job for job in batch if job.writes == writes]
            if jobs and not self._attempt(jobs, writes):
                for job in jobs:
                    self._attempt([job], writes)

    def _attempt(self, jobs: list[_Job], writes: bool) -> bool:
        """One transaction. False if it failed in a way for which a single job may be to blame."""
        began = False
        try:
            with self._database.transaction(writes=writes) as db:
                began = True
                _execute(db, jobs)
        except Exception as error:
            cause = self._database.explain(error)
            for job in jobs:
                job.result = StoreError(cause)
            return len(jobs) == 1 or not began or getattr(error, "connection_invalidated", False)
        return True


def _execute(db: Connection, jobs: list[_Job]) -> None:
    rows = defaultdict(list)
    for job in jobs:
        if job.row is None:
            job.result = job.work(db)
        else:
            job.result = None
            rows[job.work].append(job.row)
    for work, its_rows in rows.items():
        work(db, its_rows)
