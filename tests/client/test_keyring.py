from twisted.trial.unittest import SynchronousTestCase

from twistedgames.client.keyring import Keyring
from twistedgames.testing import World
from twistedgames.wire.recognition import hash_key, proof
from twistedgames.wire.replies import Recognised


class KeyringTests(SynchronousTestCase):
    def test_a_server_at_a_new_address_is_known_by_its_proof(self):
        world = World()
        before = world.client("Ada")
        before.stop()
        world.run(1)
        after = world.client("Ada", other_keys=["another server's", before.key])
        self.assertEqual((after.key, after.welcome.player), (before.key, before.welcome.player))

    def test_another_server_at_the_old_address_is_not_given_the_key(self):
        key, stranger = World(seed=1).client("Ada").key, World(seed=2)
        asked = []
        self.patch(
            stranger.server.admission, "check_password", lambda *given: asked.append(given[2])
        )
        client = stranger.client("Ada", key=key, other_keys=[])
        self.assertEqual(asked, [None])
        self.assertNotIn(client.key, (None, key))

    def test_an_answer_that_a_stranger_fetched_from_the_real_server_proves_nothing(self):
        ring = Keyring(None, ["key"])
        relayed = [proof(hash_key("key"), ring.question.nonce, "192.0.2.66")]
        for claimed in ("192.0.2.66", "192.0.2.7"):
            self.assertIsNone(ring.choose(Recognised(claimed, relayed), "192.0.2.7"))
        self.assertEqual(ring.choose(Recognised("192.0.2.66", relayed), "192.0.2.66"), "key")
