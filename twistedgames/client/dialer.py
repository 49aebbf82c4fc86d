"""Keeps a stream open to a daemon, or to any node of its cluster, for as long as that is wanted."""

from collections.abc import Callable

from twisted.internet.defer import Deferred, succeed
from twisted.internet.error import ConnectionRefusedError, DNSLookupError, TimeoutError
from twisted.internet.task import deferLater

from twistedgames.client.network import Network
from twistedgames.client.redirects import addresses_of
from twistedgames.client.stream import Stream
from twistedgames.wire.address import Address
from twistedgames.wire.replies import AnyReply, NodeAddress

# Well inside the time for which a match waits for a dropped player.
RETRY_SECONDS = (0.25, 0.5, 1.0, 2.0)
GOODBYE_SECONDS = 1.0


class Dialer:
    def __init__(
        self,
        network: Network,
        address: Address,
        *,
        opened: Callable[[], None],
        received: Callable[[AnyReply], None],
        lost: Callable[[str], None],
    ) -> None:
        self.stream: Stream | None = None
        self.address = address
        """Where the stream leads, or the next will."""
        self.others: list[Address] = []
        """The nodes to try in turn when it fails."""
        self._home = address
        self._diversion: tuple[Address, float] | None = None
        self._network = network
        self._opened = opened
        self._received = received
        self._lost = lost
        self._failures = 0
        self._wanted = False
        self._dialling: Deferred[None] = succeed(None)

    def start(self) -> None:
        self._wanted = True
        self._dialling = Deferred.fromCoroutine(self._keep_open())

    def proved(self) -> None:
        """The stream turned out to be good, so the next retry comes quickly."""
        self._failures = 0

    def learn(self, nodes: list[NodeAddress]) -> None:
        """With another node to go to, a silent one is given up sooner."""
        assert self.stream is not None
        self.others = addresses_of(nodes, tls=self._home.tls)
        self.stream.hasty = len(self.others) > 1

    def divert(self, address: Address, delay: float) -> None:
        """Hang up and dial another node. That does not count as losing the stream."""
        assert self.stream is not None
        self._diversion = address, delay
        self.stream.abort("it sent us on")

    def try_another(self, reason: str) -> None:
        """Hang up and try another node. Few are tried, since this one may be right after all."""
        another = next((each for each in self.others if each != self.address), None)
        if self.stream is not None and another is not None:
            self.others = [self.address, another]
            self.stream.abort(reason)

    def stop(self) -> Deferred[None]:
        """Hang up, after sending what is queued. Fires when the stream has closed."""
        stopped: Deferred[None] = Deferred()
        self._wanted = False
        self._dialling.addBoth(lambda _: stopped.callback(None))
        if (stream := self.stream) is None:
            self._dialling.cancel()
        else:
            force = self._network.clock.callLater(GOODBYE_SECONDS, stream.abort, "we hung up")
            stopped.addCallback(lambda _: force.cancel() if force.active() else None)
            stream.transport.loseConnection()
        return stopped

    async def _keep_open(self) -> None:
        while self._wanted:
            reason = await self._dial()
            diversion, self._diversion = self._diversion, None
            if self._wanted and diversion is None:
                self._lost(reason)
            if self._wanted:
                self.address, delay = diversion or self._next()
                await deferLater(self._network.clock, delay)

    def _next(self) -> tuple[Address, float]:
        """The waits grow only once every node has been tried."""
        ring = list(dict.fromkeys([*self.others, self._home]))
        after = ring.index(self.address) + 1 if self.address in ring else 0
        delay = RETRY_SECONDS[min(self._failures // len(ring), len(RETRY_SECONDS) - 1)]
        self._failures += 1
        return ring[after % len(ring)], delay

    async def _dial(self) -> str:
        stream = Stream(self._network.clock, self._received)
        try:
            await self._network.connect(self.address, stream)
        except ConnectionRefusedError:
            return "nothing is listening there"
        except DNSLookupError:
            return "there is no host of that name"
        except TimeoutError:
            return "it does not answer"
        except Exception as error:
            return str(error).rstrip(".")
        self.stream = stream
        self._opened()
        try:
            return await stream.closed
        finally:
            self.stream = None
