"""Prometheus metrics. Every label has a fixed set of values, which no client can add to."""

from collections import Counter
from collections.abc import Awaitable, Callable, Iterable, Iterator, Mapping
from inspect import iscoroutinefunction
from time import perf_counter
from typing import Any, get_args

from prometheus_client import CollectorRegistry, Histogram, ProcessCollector, generate_latest
from prometheus_client.core import CounterMetricFamily, GaugeMetricFamily, Metric

from twistedgames import __version__
from twistedgames.daemon.log.writer import LogWriter
from twistedgames.server.ports.store import Store
from twistedgames.server.server import Server
from twistedgames.wire.replies import Phase

_TICK_BUCKETS = (0.0005, 0.001, 0.002, 0.004, 0.008, 1 / 60, 2 / 60, 0.1, 0.5, 2)
_STORE_BUCKETS = (0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5)
_MATCH_EVENTS = ("match.started", "match.recovered", "match.over", "match.abandoned")


class Metrics:
    """Gauges are counted when they are asked for, so between scrapes they cost nothing."""

    def __init__(self, server: Server, writer: LogWriter) -> None:
        self._server = server
        self._writer = writer
        self._registry = registry = CollectorRegistry()
        registry.register(self)
        ProcessCollector(registry=registry)

        def histogram(name: str, text: str, buckets: Any, *labels: str) -> Histogram:
            return Histogram(name, text, labels, "twistedgames", registry=registry, buckets=buckets)

        self._took = histogram("tick_duration_seconds", "The work of a tick.", _TICK_BUCKETS)
        self._late = histogram("tick_lateness_seconds", "How late a tick began.", _TICK_BUCKETS)
        self._store = histogram(
            "store_latency_seconds", "From a call to its answer.", _STORE_BUCKETS, "call"
        )
        server.ticker.observe = self._ticked
        _time_calls(server.store, self._store)

    def text(self) -> bytes:
        return generate_latest(self._registry)

    def collect(self) -> Iterator[Metric]:
        yield from self._gauges()
        yield from self._counters()

    def _ticked(self, late: float, took: float) -> None:
        self._late.observe(late)
        self._took.observe(took)

    def _gauges(self) -> Iterator[Metric]:
        server = self._server
        rooms = server.rooms.values()
        games = [game.name for game in server.catalog]
        links = (connection.kind for connection in server.connections)
        playing = (room.game.name for room in rooms if room.match is not None)
        phases = Counter((room.game.name, room.phase) for room in rooms)
        yield _gauge("info", "The release.", {__version__: 1}, "version")
        yield _gauge("connections", "Message streams.", _counted(links, ["tcp", "ws"]), "transport")
        yield _gauge("sockets", "Accepted sockets of every kind.", server.sockets.open)
        yield _gauge("connections_limit", "The most message streams.", server.admission.capacity)
        yield _gauge("players", "Connected, or holding a seat.", len(server.roster))
        every = [(g, phase) for g in games for phase in get_args(Phase)]
        yield _gauge("rooms", "Open rooms.", _counted(phases.elements(), every), "game", "phase")
        yield _gauge("matches", "Matches under way.", _counted(playing, games), "game")
        yield _gauge("draining", "1 while no match may start.", server.rooms.draining)

    def _counters(self) -> Iterator[Metric]:
        server, counts = self._server, self._server.counts
        drops = {
            "skipped_state": counts.skipped_states,
            "slow_reader": counts.slow_readers,
            "folded_log_line": self._writer.folder.folded,
            "lost_log_line": self._writer.sink.lost,
        }
        events: Counter[tuple[str, str]] = Counter()
        matches: Counter[tuple[str, str]] = Counter()
        for (event, level, game), count in server.log.counts.items():
            events[event, level] += count
            if event in _MATCH_EVENTS:
                matches[str(game), event.removeprefix("match.")] += count
        yield _counter("match_events", "Starts and ends.", matches, "game", "event")
        yield _counter("events", "Log events, written or not.", events, "event", "level")
        yield _counter("refusals", "Errors sent to clients.", counts.refusals, "code")
        yield _counter("sockets_refused", "Closed unheard.", server.sockets.refused, "cause")
        yield _counter("datagrams_dropped", "Not used, or not sent.", server.lanes.dropped, "cause")
        yield _counter("drops", "What else was let go.", drops, "what")


def _time_calls(store: Store, latency: Histogram) -> None:
    def timed(name: str, call: Callable[..., Awaitable[Any]]) -> Callable[..., Awaitable[Any]]:
        observe = latency.labels(name).observe

        async def run(*arguments: Any, **keywords: Any) -> Any:
            began = perf_counter()
            try:
                return await call(*arguments, **keywords)
            finally:
                observe(perf_counter() - began)

        return run

    for name in dir(Store):
        if iscoroutinefunction(getattr(Store, name, None)):
            setattr(store, name, timed(name, getattr(store, name)))


def _counted(seen: Iterable[Any], always: Iterable[Any]) -> Mapping[Any, int]:
    """A series that is at 0 is still there, so that its graph has no gaps."""
    return {**dict.fromkeys(always, 0), **Counter(seen)}


def _gauge(name: str, text: str, values: Mapping[Any, float] | float, *labels: str) -> Metric:
    return _filled(GaugeMetricFamily(f"twistedgames_{name}", text, labels=labels), values)


def _counter(name: str, text: str, values: Mapping[Any, float], *labels: str) -> Metric:
    return _filled(CounterMetricFamily(f"twistedgames_{name}", text, labels=labels), values)


def _filled(
    family: GaugeMetricFamily | CounterMetricFamily, values: Mapping[Any, float] | float
) -> Metric:
    for key, value in values.items() if isinstance(values, Mapping) else [((), values)]:
        family.add_metric(list(map(str, key if isinstance(key, tuple) else [key])), value)
    return family
