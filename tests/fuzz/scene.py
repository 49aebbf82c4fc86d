"""A server in memory with a pong match in it, which nothing that a stranger sends may disturb."""

import json
from contextlib import contextmanager
from ipaddress import ip_network

from twisted.internet.testing import AccumulatingProtocol
from twisted.logger import globalLogPublisher

from tests.support import Peer
from twistedgames.catalog import Catalog
from twistedgames.testing import World
from twistedgames.wire.address import Address

BREAK = b"\xfe\xfd"
MAX_READS = 8
CATALOG = Catalog.installed()
DOOR = Address("server.test", 1)


def lines(*messages):
    return b"".join(json.dumps(message).encode() + b"\n" for message in messages)


class Scene:
    def __init__(self):
        self.world = world = World(CATALOG)
        world.server.admission.proxies = [ip_network("192.0.2.0/24")]
        self.player = Peer(world)
        world.network.connect(world.address, self.player)
        self.player.post("hello", protocol=1, name="Ada", lane=True)
        self.player.post("create", game="pong", private=True)
        self.player.post("add_bot")
        self.player.post("ready")
        self.token = bytes.fromhex(self.player.last("welcome")["lane"])

    def visit(self, door, data, clients=1):
        """Send the data to that door, hang up, and return what the first client was sent."""
        self.world.listen(DOOR.port, door)
        strangers = [AccumulatingProtocol() for _ in range(clients)]
        with _no_tracebacks():
            for stranger in strangers:
                self.world.network.connect(DOOR, stranger)
            for read in data.split(BREAK, MAX_READS):
                for stranger in strangers:
                    stranger.transport.write(read)
                self.world.run(0.04)
            for stranger in strangers:
                stranger.transport.loseConnection()
        self.check()
        return strangers[0].data

    def check(self):
        step = self.player.state["step"]
        with _no_tracebacks():
            self.world.run(0.05)
        _raise_any(self.world.log)
        assert self.player.state["step"] > step, "the match has stopped"


@contextmanager
def _no_tracebacks():
    events = []
    globalLogPublisher.addObserver(events.append)
    try:
        yield
    finally:
        globalLogPublisher.removeObserver(events.append)
    _raise_any(events)


def _raise_any(events):
    for event in events:
        if "log_failure" in event:
            event["log_failure"].raiseException()
