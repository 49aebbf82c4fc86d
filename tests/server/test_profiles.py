"""What a game keeps for each player between matches."""

from tests.server.party import PartyCase, view
from twistedgames.storage.memory import MemoryStore

FIVE = b'{"coins":5,"visits":1}'


class ProfileTests(PartyCase):
    def kept(self, peer, game="fair"):
        return self.store._store.profiles.get((int(peer.last("welcome")["player"]), game))

    def earn(self, game="fair"):
        peers = ada, bo = self.match(game, "Ada", "Bo")
        ada.act(coins=5)
        bo.act(coins=0)
        return peers

    def test_it_is_stored_on_leaving_and_given_back_on_joining(self):
        ada, bo = self.earn()
        self.assertIsNone(self.kept(ada))
        ada.say("leave")
        self.assertEqual(self.kept(ada), FIVE)
        ada.say("join", room=bo.code)
        self.assertEqual(view(ada)["coins"]["0"], 5)

    def test_it_is_stored_with_the_result_and_a_rematch_starts_from_it(self):
        ada, bo = self.earn("league")
        self.shout(bo, "quit")
        self.assertEqual((self.kept(ada, "league"), self.kept(ada)), (FIVE, None))
        for restart in (False, True):
            if restart:
                self.restart()
                ada, bo = self.back(ada), self.back(bo)
            for peer in (ada, bo):
                peer.say("ready")
            self.assertEqual(view(ada)["coins"][str(ada.room["seat"])], 5)
            self.shout(bo, "quit")
        self.assertEqual(self.kept(ada, "league"), b'{"coins":5,"visits":3}')

    def test_a_forfeit_and_a_closed_room_store_it_too(self):
        ada, bo = self.earn("league")
        ada.say("leave")
        self.assertEqual(self.kept(ada, "league"), FIVE)
        ada, bo = self.earn()
        self.restart()
        self.world.server.rooms[bo.code].close("the operator said so")
        self.world.run()
        self.assertEqual(self.kept(ada), FIVE)

    def test_a_match_whose_last_player_has_left_with_it_is_not_played_on_after_a_crash(self):
        async def lost(store, code):
            pass

        [ada] = self.match("fair", "Ada")
        ada.act(coins=5)
        patch = self.patch(MemoryStore, "drop_room", lost)
        ada.say("leave")
        patch.restore()
        self.restart()
        self.assertIsNone(self.back(ada).last("welcome")["room"])
        self.assertEqual((self.kept(ada), self.store._store.rooms), (FIVE, {}))

    def test_a_newcomer_waits_for_what_they_last_left_with(self):
        ada, _ = self.earn()
        [cy] = self.match("fair", "Cy")
        self.store.failing = True
        ada.say("leave")
        self.store.failing = False
        ada.say("join", room=cy.code)
        self.world.run(1)
        self.assertEqual(view(cy)["coins"], {"0": 0, "1": 5})

    def test_nothing_is_stored_for_a_bot_or_after_the_game_has_failed(self):
        [ada] = self.match("fair", "Ada")
        self.enter("Robot", ada.code, bot=True).say("leave")
        self.failures_expected = 1
        self.world.server.rooms[ada.code].match.rules.notes = None
        self.assertEqual(self.shout(ada, "note")[-1]["code"], "game_failed")
        self.assertEqual(self.store._store.profiles, {})

    def test_one_that_no_longer_fits_is_logged_and_never_overwritten(self):
        ada = self.player("Ada")
        self.store._store.profiles[1, "fair"] = old = b'{"coins":"lots"}'
        ada.say("create", game="fair")
        ada.say("ready")
        self.assertEqual(view(ada)["coins"], {"0": 0})
        self.restart()
        self.shout(self.back(ada), "quit")
        self.assertEqual(self.kept(ada), old)
        self.assertIn("$.coins", self.world.log.named("profile.stale")[0]["cause"])
