"""Redirects from a server that the test plays."""

import json

from twisted.internet.protocol import Factory
from twisted.protocols.basic import LineOnlyReceiver
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.catalog import Catalog
from twistedgames.client import Client, Status
from twistedgames.testing import MemoryNetwork
from twistedgames.testing.clock import SteppingClock
from twistedgames.wire.address import Address


class Bouncer(LineOnlyReceiver):
    delimiter = b"\n"

    def lineReceived(self, line):
        self.factory.hellos.append(self.transport.getHost().port)
        self.sendLine(json.dumps({"type": "redirect", **self.factory.to}).encode())


class RedirectTests(SynchronousTestCase):
    def bounce(self, address, **to):
        clock, factory = SteppingClock(), Factory.forProtocol(Bouncer)
        factory.hellos, factory.to = [], {"host": "server.test", **to}
        network = MemoryNetwork(clock)
        for port in (1, 2):
            network.listen(port, factory)
        client = Client(network, address, "Ada", key="secret", catalog=Catalog())
        client.start()
        clock.run(60)
        self.assertIs(client.status, Status.CLOSED)
        return client.trouble, factory.hellos

    def test_a_loop_is_stopped_and_named(self):
        trouble, hellos = self.bounce(Address("server.test", 1), port=2, url=None)
        self.assertEqual(hellos, [1] + [2] * 8)
        self.assertIn("keep sending you", trouble)

    def test_tls_is_never_given_up(self):
        trouble, hellos = self.bounce(Address("server.test", 1, tls=True), port=2, url=None)
        self.assertEqual((hellos, "TLS" in trouble), ([1], True))
