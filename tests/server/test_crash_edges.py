"""Faults that the simulation found, each cut down to its cause."""

from twisted.internet.defer import Deferred

from tests.support import ServerCase, types


class RecoveryTests(ServerCase):
    def test_a_match_whose_last_page_holds_a_move_comes_back(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        ada.act(row=1, col=1)
        self.world.crash()
        self.world.start()
        self.assertEqual(self.player("Ada", key=ada.key).state["view"]["board"][1][1], 0)


class SlowStoreTests(ServerCase):
    def hold(self, method):
        """The store's next call of this method waits until the returned Deferred is fired."""
        store, gate = self.world.store, Deferred()
        real = getattr(store, method)

        async def held(*arguments, **keywords):
            setattr(store, method, real)
            await gate
            return await real(*arguments, **keywords)

        setattr(store, method, held)
        return gate

    def test_someone_who_left_and_came_back_gets_nothing_from_the_earlier_stay(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        eve = self.spectator(ada.code)
        saved = self.hold("append")
        ada.act(row=1, col=1)
        eve.say("create", game="pong")
        eve.say("watch", room=ada.code)
        saved.callback(None)
        self.assertEqual(types(eve.take()), ["room", "state"])

    def test_a_result_that_came_before_the_match_had_its_number_is_told_again_with_it(self):
        ada, bo = self.room("tictactoe", "Ada", "Bo")
        ada.say("ready")
        opened = self.hold("open_match")
        bo.post("ready")
        self.world.run(3)
        ada.say("leave")
        opened.callback(None)
        self.assertEqual(self.player("Bo", key=bo.key).last("over")["match"], 1)


class MissedResultTests(ServerCase):
    def test_a_result_from_another_room_is_not_told(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        bo.say("leave")
        ada.say("create", game="pong")
        self.assertEqual(self.player("Ada", key=ada.key, playing=True).all("over"), [])
