"""What the host brings reaches nobody else."""

import zlib
from base64 import b64decode

from tests.server.party import PartyCase
from tests.support import types

LOTS = "a stolen teapot"


class SecretOptionTests(PartyCase):
    def lots(self, peer):
        return self.world.server.rooms[peer.code].match.rules.options.lots

    def test_it_reaches_the_rules_and_no_message_or_log_line(self):
        ada, bo = self.room("fair", "Ada", "Bo", options={"lots": LOTS})
        self.assertEqual((bo.room["options"]["lots"], bo.room["secrets"]), ("", {"lots": 15}))
        self.restart()
        peers = [ada, bo, self.back(ada), self.back(bo)]
        for peer in peers[2:]:
            peer.say("ready")
        self.assertEqual(self.lots(ada), LOTS)
        self.shout(peers[3], "quit")
        for kind in ("list", "history"):
            peers[3].say(kind)
        said = [*self.world.log.lines, *(raw.decode() for peer in peers for raw in peer.raw)]
        self.assertEqual([line for line in said if "teapot" in line], [])

    def test_the_replay_goes_only_to_the_host_who_set_it_even_when_they_have_gone(self):
        ada, bo = self.room("fair", "Ada", "Bo", options={"lots": LOTS})
        ada.say("leave")
        bo.say("configure", options={"rounds": 2})
        bo.say("ready")
        self.shout(bo, "quit")
        self.assertRefused([self.ask(bo, "replay", match=1)], "no_replay", "host")
        self.assertEqual(self.recording(ada).replay.options.lots, LOTS)

    def test_an_empty_text_is_the_games_own_which_no_replay_carries(self):
        [ada] = self.room("fair", "Ada", options={"lots": LOTS})
        ada.say("configure", options={"lots": ""})
        self.assertNotIn("secrets", ada.room)
        ada.say("ready")
        self.assertEqual(self.lots(ada), "a built-in teapot")
        self.shout(ada, "quit")
        eve = self.player("Eve")
        self.assertEqual(self.recording(eve).replay.options.lots, "a built-in teapot")
        heading = b64decode(eve.last("replay")["data"]).partition(b"\n")[2][4:]
        self.assertNotIn(b"teapot", zlib.decompressobj().decompress(heading))

    def test_a_refused_one_leaves_the_room_as_it_was(self):
        [ada] = self.room("fair", "Ada", options={"lots": LOTS})
        refused = ada.say("configure", options={"lots": "what?"})
        self.assertRefused(refused, "bad_option", "Line 1: what? is no lot.")
        ada.say("ready")
        self.assertEqual(self.lots(ada), LOTS)

    def test_its_size_is_limited(self):
        [ada] = self.room("fair", "Ada")
        self.assertEqual(types(ada.say("configure", options={"lots": "x" * 49_152})), ["room"])
        self.assertRefused(
            ada.say("configure", options={"lots": "x" * 49_153}), "bad_option", "49,152"
        )
