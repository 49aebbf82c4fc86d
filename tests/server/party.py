"""A server with the games that use the optional API."""

from base64 import b64decode

from tests import party_games
from tests.server.test_saving import MoodyStore
from tests.support import ServerCase
from twistedgames import replay_file


class PartyCase(ServerCase):
    games = party_games.GAMES

    def setUp(self):
        self.build(store=MoodyStore())
        self.store = self.world.store

    def shout(self, peer, what, n=0, **fields):
        return peer.say("command", command={"what": what, "n": n}, **fields)

    def enter(self, name, code, **fields):
        peer = self.player(name, **fields)
        peer.say("join", room=code)
        return peer

    def back(self, peer):
        return self.player(peer.last("welcome")["name"], key=peer.key)

    def ask(self, peer, kind, **fields):
        peer.take()
        peer.post(kind, **fields)
        self.world.run_until(lambda: peer.unread)
        return peer.take()[-1]

    def recording(self, peer, number=1):
        data = b64decode(self.ask(peer, "replay", match=number)["data"])
        return replay_file.parse(data, self.world.catalog)

    def restart(self, after=0):
        self.world.crash()
        self.world.run(after)
        self.world.start()


def view(peer):
    return peer.state["view"]
