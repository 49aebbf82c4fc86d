"""A server in memory, and clients that know only JSON, for tests of the protocol."""

import json

from twisted.internet.protocol import Protocol
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.testing import World
from twistedgames.transports.tcp import LineFactory
from twistedgames.wire.address import Address


class Peer(Protocol):
    """On TCP. For another transport, override `door`, `send_bytes` and `dataReceived`."""

    door = LineFactory

    def __init__(self, world):
        self.world = world
        self.raw = []
        """Every message that ever came, as bytes."""
        self.unread = []
        self.closed = False
        self._buffer = b""

    def send_bytes(self, message):
        self.transport.write(message + b"\n")

    def dataReceived(self, data):
        *lines, self._buffer = (self._buffer + data).split(b"\n")
        for line in lines:
            self.message_received(line)

    def connectionLost(self, reason):
        self.closed = True

    def message_received(self, message):
        self.raw.append(message)
        self.unread.append(json.loads(message))

    def post(self, type, **fields):
        """Send a message, and let no time pass."""
        self.send_bytes(json.dumps({"type": type, **fields}).encode())

    def say(self, type, **fields):
        """Send a message, and return only what came of it."""
        self.take()
        self.post(type, **fields)
        return self.take()

    def take(self):
        self.world.run()
        taken, self.unread = self.unread, []
        return taken

    def all(self, type):
        self.world.run()
        return [message for raw in self.raw if (message := json.loads(raw))["type"] == type]

    def last(self, type):
        self.world.run()
        messages = (json.loads(raw) for raw in reversed(self.raw))
        return next((message for message in messages if message["type"] == type), None)

    def act(self, **action):
        return self.say("act", ask=self.state["ask"], action=action)

    def hang_up(self):
        self.transport.loseConnection()
        self.world.run()

    @property
    def key(self):
        return self.last("welcome")["key"]

    @property
    def room(self):
        return self.last("room")

    @property
    def code(self):
        return self.room["room"]

    @property
    def state(self):
        return self.last("state")


def types(messages):
    return [message["type"] for message in messages]


class ServerCase(SynchronousTestCase):
    peer_class = Peer
    games = None
    """Those installed."""
    port = 7000

    def setUp(self):
        self.build()

    def build(self, **options):
        """Start afresh; `options` are those of `World`."""
        self.world = World(**{"games": self.games, **options})
        self.world.listen(self.port, self.peer_class.door)
        self.addCleanup(self._no_surprises, self.world)
        self.failures_expected = 0

    def connect(self):
        peer = self.peer_class(self.world)
        self.world.network.connect(Address("server.test", self.port), peer)
        self.world.run()
        return peer

    def player(self, name, **fields):
        peer = self.connect()
        peer.post("hello", protocol=1, name=name, **fields)
        self.world.run_until(lambda: peer.raw)
        return peer

    def room(self, game, *names, **fields):
        """Players seated in a new room, in this order, and not yet ready."""
        host, *guests = peers = [self.player(name) for name in names]
        host.post("create", game=game, **fields)
        self.world.run_until(lambda: host.room)
        for guest in guests:
            guest.post("join", room=host.code)
            self.world.run_until(lambda guest=guest: guest.room)
        return peers

    def match(self, game, *names, **fields):
        peers = self.room(game, *names, **fields)
        for peer in peers:
            peer.post("ready")
        self.world.run_until(lambda: all(peer.state for peer in peers))
        return peers

    def spectator(self, code, name="Eve"):
        peer = self.player(name)
        peer.say("watch", room=code)
        return peer

    def assertRefused(self, messages, code, saying=""):
        self.assertEqual(types(messages), ["error"])
        self.assertEqual(messages[0]["code"], code, messages[0])
        self.assertIn(saying, messages[0]["message"])

    def _no_surprises(self, world):
        failures = [event["log_failure"] for event in world.log if "log_failure" in event]
        if len(failures) != self.failures_expected:
            self.fail("\n".join(["Tracebacks in the log:", *(f.getTraceback() for f in failures)]))
