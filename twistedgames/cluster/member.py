"""What the parts of one node share."""

from collections.abc import Awaitable, Callable
from typing import TypeVar

from attrs import define
from twisted.internet.defer import Deferred
from twisted.internet.task import deferLater

from twistedgames.cluster.directory import BEAT_SECONDS, Directory
from twistedgames.cluster.lease import Lease
from twistedgames.cluster.peers import Peers
from twistedgames.server.resources import Resources
from twistedgames.server.server import Server

T = TypeVar("T")


@define
class Member:
    server: Server
    resources: Resources
    directory: Directory
    lease: Lease
    peers: Peers

    def now(self) -> float:
        return self.resources.clock.seconds()

    def sleep(self, seconds: float) -> Deferred[None]:
        return deferLater(self.resources.clock, seconds)

    async def insist(self, call: Callable[[int], Awaitable[T]], node: int) -> T | None:
        """Make a fenced call until it is answered. None once we are no longer that `node`."""
        while node and node == self.lease.node:
            try:
                return await self.lease.fenced(call)
            except Exception as error:
                self.resources.log.debug("cluster.retrying", cause=str(error))
            await self.sleep(BEAT_SECONDS)
        return None
