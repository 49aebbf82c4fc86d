"""Three nodes in memory, with clients that know only JSON and with the real one."""

from twisted.trial.unittest import SynchronousTestCase

from tests.support import Peer, types
from twistedgames.client.bot import Autopilot
from twistedgames.testing.cluster import ClusterWorld
from twistedgames.wire.requests import Create, Join, Ready


class ClusterCase(SynchronousTestCase):
    def setUp(self):
        self.build()

    def build(self, **options):
        self.world = world = ClusterWorld(**options)
        self.a, self.b, self.c = world.machines
        # Until then, no node may evict another.
        world.run(5)
        self.addCleanup(self._no_tracebacks, world)

    def connect(self, machine):
        peer = Peer(self.world)
        self.world.network.connect(machine.address, peer)
        return peer

    def player(self, machine, name, **fields):
        peer = self.connect(machine)
        self.ask(peer, "hello", protocol=1, name=name, **fields)
        return peer

    def ask(self, peer, type, **fields):
        """The first answers, however long they take."""
        peer.take()
        peer.post(type, **fields)
        self.world.run_until(lambda: peer.unread)
        return peer.take()

    def follow(self, redirect, name, key):
        """As a client that follows redirects would; returns the peer that got a welcome."""
        for _ in range(3):
            peer = self.player(self.machine_at(redirect), name, key=key)
            if (redirect := peer.last("redirect")) is None:
                return peer
        raise AssertionError("the redirects do not end")

    def machine_at(self, redirect):
        return next(each for each in self.world.machines if each.address.port == redirect["port"])

    def match(self, machine, game, **fields):
        ada, bo = self.player(machine, "Ada"), self.player(machine, "Bo")
        self.ask(ada, "create", game=game, **fields)
        self.ask(bo, "join", room=ada.code)
        for peer in (ada, bo):
            peer.post("ready")
        self.world.run_until(lambda: ada.state and bo.state)
        return ada, bo

    def client(self, machine, name, **options):
        self.world.address = machine.address
        client = self.world.client(name, **options)
        client.heard = []
        client.subscribe(client.heard.append)
        self.world.run_until(lambda: client.welcome)
        return client

    def rally(self, machine):
        """Two real clients in a match of pong."""
        clients = ada, bo = self.client(machine, "Ada"), self.client(machine, "Bo")
        ada.send(Create("pong"))
        self.world.run_until(lambda: ada.room)
        bo.send(Join(ada.room.room))
        for client in clients:
            Autopilot(client, self.world.catalog.find("pong").bots["hard"])
            client.send(Ready())
        self.world.run_until(lambda: bo.match and bo.match.step > 100)
        return clients

    def seconds_until(self, done):
        began = self.world.clock.seconds()
        self.world.run_until(done)
        return self.world.clock.seconds() - began

    def assertSentTo(self, messages, machine):
        self.assertEqual(types(messages), ["redirect"])
        self.assertIs(self.machine_at(messages[0]), machine)

    def _no_tracebacks(self, world):
        failures = [event["log_failure"] for event in world.log if "log_failure" in event]
        self.assertEqual([failure.getTraceback() for failure in failures], [])
