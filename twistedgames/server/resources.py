"""What the server is given, so that all of it can run inside a seeded simulation."""

from collections.abc import Iterator
from itertools import count
from random import Random, SystemRandom

from attrs import Factory, define, field
from twisted.internet.interfaces import IReactorTime

from twistedgames.catalog import Catalog
from twistedgames.server.counts import Counts
from twistedgames.server.event_log import EventLog
from twistedgames.server.limits import Limits
from twistedgames.server.lobby.placement import Placement
from twistedgames.server.lobby.start_policy import StartPolicy
from twistedgames.server.ports.bots import BotRunner
from twistedgames.server.ports.store import Store
from twistedgames.server.timing.ticker import Ticker


@define(kw_only=True)
class Resources:
    clock: IReactorTime
    catalog: Catalog
    store: Store
    thinker: BotRunner
    limits: Limits = Factory(Limits)
    placement: Placement = Factory(Placement)
    log: EventLog = Factory(EventLog)
    entropy: Random = Factory(SystemRandom)
    """For keys, seeds and room codes."""
    whim: Random = Factory(Random)
    """For real-time bots and the choice of a node, which say nothing about any secret."""
    intake: StartPolicy = field(
        init=False, repr=False, default=Factory(StartPolicy, takes_self=True)
    )
    counts: Counts = Factory(Counts)
    ticker: Ticker = field(init=False)
    epochs: Iterator[int] = field(init=False, factory=count)
    """Numbers this run's matches for their datagrams."""

    def __attrs_post_init__(self) -> None:
        self.ticker = Ticker(self.clock)
