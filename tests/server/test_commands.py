"""What a seated player does once, at any time."""

from attrs import evolve

from tests.party_games import Fair, Shout, fair, league, range20
from tests.server.party import PartyCase, view
from tests.support import types
from tests.web.test_sessions import WebSocketPeer
from twistedgames.api import Ask


def numbers(peer):
    return [n for _, n, _ in view(peer)["notes"]]


class CommandTests(PartyCase):
    def test_every_member_sees_it_with_no_step_played_and_the_clock_going_on(self):
        ada, bo = self.match("league", "Ada", "Bo")
        eve = self.spectator(ada.code)
        self.world.run(2)
        self.assertEqual(types(self.shout(bo, "note", 7)), ["state"])
        for peer in (ada, bo, eve):
            state = peer.state
            self.assertEqual((state["view"]["notes"], state["step"]), ([[1, 7, 2000]], 0))
            self.assertEqual(state["deadline"], 8)

    def test_bad_ones_are_refused_and_change_nothing(self):
        ada, bo = self.room("league", "Ada", "Bo")
        self.assertRefused(self.shout(ada, "note"), "no_match")
        for peer in (ada, bo):
            peer.say("ready")
        self.shout(ada, "hurry")
        eve, states = self.spectator(ada.code), len(bo.all("state"))
        self.assertRefused(self.shout(ada, "cheat"), "illegal", "No cheating.")
        self.assertRefused(self.shout(ada, "dance"), "bad_action")
        self.assertRefused(self.shout(eve, "note"), "no_seat")
        self.assertRefused(self.shout(ada, "note", ask=1), "late")
        self.assertRefused(self.shout(ada, "note", ask=3), "not_asked")
        long = {"what": "note", "text": "x" * 9000}
        self.assertRefused(ada.say("command", command=long), "bad_action", "8,192")
        self.assertEqual(len(bo.all("state")), states)

    def test_a_game_without_commands_says_so(self):
        self.build(games=None)
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        self.assertRefused(ada.say("command", command={}), "bad_action", "no commands")

    def test_a_repeat_is_ignored_even_after_a_crash(self):
        [ada] = self.match("fair", "Ada")
        self.assertEqual(self.shout(ada, "note", 1, seq=1)[-1], {"type": "taken", "seq": 1})
        self.assertEqual(types(self.shout(ada, "cheat", seq=2)), ["taken", "error"])
        self.shout(ada, "note", 3, seq=3)
        self.restart()
        ada = self.back(ada)
        self.assertEqual(ada.state["taken"], 3)
        for seq in (1, 3, 4):
            self.shout(ada, "note", seq, seq=seq)
        self.assertEqual(numbers(ada), [1, 3, 4])

    def test_a_flood_is_read_more_slowly_and_none_is_lost(self):
        ada, bo = self.match("league", "Ada", "Bo", options={"seconds": 100})
        for n in range(600):
            ada.post("command", command={"what": "note", "n": n})
        self.world.run(1)
        self.assertTrue(60 < numbers(bo)[-1] < 400, numbers(bo)[-1])
        self.world.run(5)
        self.assertEqual(numbers(bo), list(range(400, 600)))
        self.assertLess(len(bo.all("state")), 200)

    def test_they_wait_for_the_store_together_and_answers_keep_their_order(self):
        ada, bo = self.match("league", "Ada", "Bo")
        ada.take()
        self.store.hold()
        for n in range(5):
            ada.post("command", command={"what": "note", "n": n})
        self.assertEqual(ada.say("ping"), [])
        self.store.release()
        self.assertEqual(types(ada.take()), ["state"] * 5 + ["pong"])
        self.assertEqual(len(self.store._store.matches[1].pages), 3)
        self.restart()
        self.assertEqual(numbers(self.back(bo)), list(range(5)))

    def test_an_answer_that_it_makes_illegal_is_asked_for_again(self):
        ada, bo = self.match("league", "Ada", "Bo")
        ada.act(coins=9)
        self.shout(bo, "cap", 3)
        self.assertEqual((ada.state["ask"], ada.state["waiting"]), (1, [0, 1]))

    def test_the_end_of_the_story_is_still_shown_after_a_crash(self):
        for game in ("league", "fair"):
            ada, _ = self.match(game, "Ada", "Bo")
            self.restart()
            self.assertEqual(self.back(ada).state["story"], ["Ada arrives", "Bo arrives"])

    def test_one_may_end_the_match_and_is_in_its_story_and_replay(self):
        ada, bo = self.match("league", "Ada", "Bo")
        self.assertEqual(types(self.shout(bo, "quit")), ["state", "over", "room"])
        lines = [line["text"] for line in self.ask(ada, "story", match=1)["lines"]]
        self.assertEqual(lines, ["Ada arrives", "Bo arrives", "Bo calls it a day"])
        self.assertEqual(self.recording(ada).names, ["Ada", "Bo"])


class CommandsByWebSocketTests(CommandTests):
    peer_class = WebSocketPeer


class OneAtATime(Fair):
    """Each note passes the turn on, with no step."""

    def pending(self):
        seats = sorted(self.purses)
        return Ask((seats[len(self.notes) % len(seats)],))


class PassedTurnTests(PartyCase):
    games = (
        evolve(
            fair,
            start=lambda seats, options, rng: OneAtATime(options),
            bots={"easy": lambda *_: Shout("note")},
        ),
    )

    def test_whoever_is_passed_the_turn_gets_a_whole_one(self):
        for pass_it in (lambda ada: self.shout(ada, "note"), lambda ada: ada.say("leave")):
            ada, bo = self.match("fair", "Ada", "Bo")
            self.world.run(40)
            pass_it(ada)
            self.assertEqual((bo.state["ask"], bo.state["deadline"]), (1, 45))
            self.world.run(40)
            self.assertEqual(bo.state["ask"], 1)

    def test_a_bot_that_passes_a_lapsed_turn_on_does_not_take_the_next(self):
        _, bo = self.match("fair", "Ada", "Bo")
        self.world.run(60)
        self.assertEqual((len(numbers(bo)), bo.state["ask"]), (1, 1))

    def test_other_commands_buy_no_time(self):
        ada, _ = self.match("fair", "Ada", "Bo")
        self.world.run(40)
        self.shout(ada, "cap", 5)
        self.assertEqual(ada.state["deadline"], 5)


class BotCommandTests(PartyCase):
    games = (evolve(league, bots={**league.bots, "stuck": lambda *_: Shout("note")}), range20)

    def against(self, level, **options):
        [ada] = self.room("league", "Ada", options=options)
        ada.say("add_bot", level=level)
        ada.post("ready")
        return ada

    def test_a_bot_that_commands_is_asked_again(self):
        ada = self.against("chatty")
        self.world.run(1)
        self.assertEqual((numbers(ada), ada.last("answered")["seat"]), ([0], 1))

    def test_a_bot_commands_in_real_time_and_that_is_recovered(self):
        [ada] = self.room("range20", "Ada")
        for kind in ("add_bot", "ready"):
            ada.say(kind)
        self.world.run(3)
        before = view(ada)
        self.world.stop()
        self.world.start()
        self.assertEqual(view(self.back(ada)), before)
        self.assertGreater(before["shots"], 5)

    def test_a_bot_that_only_commands_sits_out_the_rest_of_a_timed_ask(self):
        ada = self.against("stuck")
        self.world.run(11)
        self.assertEqual((len(numbers(ada)), ada.state["step"]), (16, 1))
        self.world.run(5)
        self.assertEqual(len(numbers(ada)), 32)

    def test_in_an_ask_with_no_deadline_that_is_the_games_fault(self):
        self.failures_expected = 1
        ada = self.against("stuck", seconds=None)
        self.world.run(5)
        self.assertEqual((len(numbers(ada)), ada.last("error")["code"]), (16, "game_failed"))
