"""Everything that rooms and addresses share has a share for each."""

import asyncio

from attrs import define, evolve
from twisted.internet.defer import Deferred

from tests.support import ServerCase, types
from tests.toys import Dials, dials
from twistedgames.games import pong, tictactoe
from twistedgames.server.boundary import Stuck
from twistedgames.server.limits import Limits


class GameShareTests(ServerCase):
    def setUp(self):
        """Each test builds a world with a game of its own."""

    def build_with(self, on_step, **options):
        @define
        class Rules(Dials):
            def step(self, actions):
                on_step(self)
                super().step(actions)

        self.build(games=[evolve(dials, start=Rules.start), pong.game, tictactoe.game], **options)

    def spend(self, seconds):
        def on_step(rules):
            self.world.clock.rightNow += seconds

        return on_step

    def states_a_second(self, peer):
        began = self.world.clock.seconds()
        peer.take()
        self.world.run(4)
        return types(peer.take()).count("state") / (self.world.clock.seconds() - began)

    def test_slow_games_are_named_and_slowed_and_pong_keeps_its_rate(self):
        for rooms, seconds in [(1, 0.02), (5, 0.007)]:
            self.build_with(self.spend(seconds), limits=Limits(tick_load=2))
            ada, _ = self.match("pong", "Ada", "Bo", options={"points": 99})
            slow = [self.match("dials", "Cy", options={"steps": 9999})[0] for _ in range(rooms)]
            self.world.run(3)
            self.assertGreater(self.states_a_second(ada), 25)
            named = {fields["room"] for fields in self.world.log.named("room.slowed")}
            self.assertEqual(named, {peer.code for peer in slow})
            self.assertGreater(self.states_a_second(slow[0]), 3)

    def test_a_slow_check_of_inputs_counts_against_its_room(self):
        spent = []

        @define
        class Rules(Dials):
            def check(rules, seat, action):
                spent.append(0.01)
                self.world.clock.rightNow += 0.01

        self.build(games=[evolve(dials, start=Rules.start)])
        [ada] = self.match("dials", "Ada", options={"steps": 9999})
        for first in range(0, 2000, 20):
            if first == 500:
                began, spent[:] = self.world.clock.seconds(), []
            for seq in range(first, first + 20):
                ada.post("input", seq=seq + 1, action={"by": 1})
            self.world.run(0.02)
        self.assertLess(sum(spent) / (self.world.clock.seconds() - began), 0.6)
        self.assertEqual([each["room"] for each in self.world.log.named("room.slowed")], [ada.code])

    def test_games_of_turns_start_however_busy_the_ticks_are(self):
        self.build_with(self.spend(0.007), limits=Limits(tick_load=0.2))
        self.match("dials", "Cy")
        self.world.run(2)
        self.assertRefused(self.player("Di").say("quick", game="dials"), "server_full")
        self.assertEqual(self.match("tictactoe", "Ada", "Bo")[0].room["phase"], "playing")

    def test_slow_turns_are_spaced_out(self):
        self.build_with(self.spend(0.2))
        [ada] = self.match("dials", "Ada", options={"ask_every": 1})
        began = self.world.clock.seconds()
        for ask in range(1, 41):
            ada.post("act", ask=ask, action={})
        self.world.run_until(lambda: ada.state["step"] == 40)
        self.assertLess(40 * 0.2 / (self.world.clock.seconds() - began), 0.6)

    def test_a_process_that_was_suspended_blames_no_game(self):
        self.build_with(lambda rules: self.spend(600 * (rules.steps in (50, 200)))(rules))
        [ada] = self.match("dials", "Ada")
        self.world.run(1300)
        self.assertEqual(ada.room["phase"], "over")
        self.assertEqual(self.world.log.named("room.slowed"), [])

    def test_a_game_that_outgrows_a_limit_loses_its_room_and_hears_why(self):
        def grow(rules):
            rules.options = evolve(rules.options, breaks_in=rules.options.breaks_in + "x" * 10_000)

        self.build_with(grow)
        self.failures_expected = 2
        [ada], [bo] = (
            self.room("dials", "Ada"),
            self.room("dials", "Bo", options={"padding": 2**21}),
        )
        ada.say("ready")
        bo.say("ready")
        self.world.run(9)
        self.assertRegex(ada.last("error")["message"], "a state of .* bytes.*4,194,304")
        self.assertRegex(bo.last("error")["message"], "a view of 2,097,.* bytes.*262,144")

    def test_whatever_a_hook_raises_closes_its_room(self):
        for error in (asyncio.CancelledError, KeyboardInterrupt, GeneratorExit, Stuck):
            for options in ({}, {"ask_every": 1}):

                def fail(rules, error=error):
                    raise error

                self.build_with(fail)
                [ada] = self.match("dials", "Ada", options=options)
                ada.post("act", ask=1, action={})
                self.world.run(1)
                self.world.log.clear()
                self.assertIn("game_failed", [each["code"] for each in ada.all("error")])

    def test_recovery_lets_timers_in_between_a_slow_games_steps(self):
        self.build_with(self.spend(0.003))
        [ada] = self.match("dials", "Ada")
        self.world.run(5)
        self.world.crash()
        beats = []

        def beat():
            beats.append(self.world.clock.seconds())
            if not self.world.running:
                self.world.clock.callLater(0.05, beat)

        beat()
        self.world.start()
        self.assertGreater(len(beats), 10)
        self.assertGreater(self.player("Ada", key=ada.key).state["step"], 200)

    def test_a_room_that_is_stuck_while_it_is_recovered_is_gone_for_good(self):
        def hang_again(rules):
            if not self.world.running:
                raise Stuck

        self.build_with(hang_again)
        self.failures_expected = 1
        self.match("dials", "Ada")
        self.world.run(1)
        self.world.crash()
        self.world.start()
        self.assertEqual((self.world.server.rooms, self.world.store.rooms), ({}, {}))


class AddressShareTests(ServerCase):
    def at(self, address):
        self.world.network.client_host = address
        return self.player("Ada")

    def test_one_address_cannot_take_every_room_or_bot(self):
        self.build(limits=Limits(rooms_per_address=2, bots_per_address=3))
        first, second, third = (self.at("198.51.100.7") for _ in range(3))
        for peer in (first, second):
            peer.say("create", game="nimmt")
            peer.say("add_bot")
        first.say("add_bot")
        self.assertRefused(third.say("create", game="nimmt"), "server_full", "2 rooms")
        self.assertRefused(second.say("add_bot"), "server_full", "3 bots")
        other = self.at("198.51.100.8")
        other.say("create", game="nimmt")
        self.assertEqual(types(other.say("add_bot")), ["room"])
        first.say("leave")
        self.assertEqual(
            types(third.say("create", game="nimmt") + third.say("add_bot")), ["room"] * 2
        )

    def test_a_class_of_thirty_behind_one_address_plays_on_the_defaults(self):
        for peer in [self.at("198.51.100.7") for _ in range(30)]:
            peer.say("create", game="nimmt")
            for _ in range(9):
                peer.post("add_bot")
            peer.post("history")
            self.assertEqual(peer.all("error"), [])

    def test_one_address_cannot_take_every_place_at_the_records(self):
        self.build(limits=Limits(record_askers=4, record_askers_per_address=2))
        greedy, other = [self.at("198.51.100.7") for _ in range(4)], self.at("198.51.100.8")
        self.patch(self.world.store, "history", hang)
        self.assertEqual(
            [types(peer.say("history")) for peer in greedy], [[], [], ["error"], ["error"]]
        )
        self.assertEqual(types(other.say("leaderboard", game="pong")), ["leaderboard"])


class RoomShareTests(ServerCase):
    def test_a_crowds_chat_has_a_rate_and_does_not_silence_the_players(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        crowd = [self.spectator(ada.code) for _ in range(20)]
        before = sum(map(len, ada.raw))
        for _ in range(5):
            for peer in crowd:
                peer.post("chat", text="漢" * 500)
            self.world.run(1)
        self.assertLess(sum(map(len, ada.raw)) - before, 32_000)
        self.assertIn("too busy", crowd[-1].last("error")["message"])
        self.assertEqual(types(ada.say("chat", text="Hush")), ["chat"])

    def test_spectators_who_come_and_go_do_not_flood_the_players(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        code, crowd = ada.code, [self.player("Eve") for _ in range(10)]
        ada.take()
        for peer in crowd:
            for kind, fields in [("leave", {}), ("watch", {"room": code})] * 13:
                peer.post(kind, **fields)
        self.world.run(1.5)
        self.assertEqual({len(peer.all("state")) for peer in crowd}, {11})
        self.world.run(3)
        self.assertLess(len(ada.take()), 20)
        self.assertEqual({peer.room["spectators"] for peer in (ada, *crowd)}, {10})

    def test_while_the_store_hangs_each_quick_match_is_refused_within_five_seconds(self):
        peers = [self.player(f"Player {n}") for n in range(6)]
        self.patch(self.world.store, "claim_room", hang)
        for peer in peers:
            peer.say("quick", game="pong")
        self.world.run(5.1)
        self.assertEqual([peer.last("error")["code"] for peer in peers], ["unavailable"] * 6)


async def hang(*arguments, **keywords):
    await Deferred()
