from twisted.trial.unittest import SynchronousTestCase

from twistedgames.testing import World
from twistedgames.wire.requests import Create, Join, Ready


class ClientCase(SynchronousTestCase):
    def play(self, game, *names, options=None, udp=True, differences=True, **world):
        """Clients whose match has just begun."""
        self.world = World(**world)
        host, *guests = clients = [
            self.world.client(name, udp=udp, differences=differences) for name in names
        ]
        self.world.run_until(lambda: all(client.welcome for client in clients))
        host.send(Create(game, options))
        self.world.run_until(lambda: host.room)
        for guest in guests:
            guest.send(Join(host.room.room))
            self.world.run_until(lambda guest=guest: guest.room)
        for client in clients:
            client.send(Ready())
        self.world.run_until(lambda: all(client.match for client in clients))
        return clients

    def heard(self, client, kind):
        """A list that fills with the client's events of one class."""
        events = []
        client.subscribe(lambda event: isinstance(event, kind) and events.append(event))
        return events
