"""People come and go while a match runs."""

from attrs import evolve
from twisted.internet.defer import succeed
from twisted.internet.task import deferLater

from tests.party_games import Fair, fair, league
from tests.server.party import PartyCase, view
from tests.support import types
from twistedgames.api import Over
from twistedgames.engine.match import tell
from twistedgames.server.timing.work_queue import WorkQueue


def names(peer):
    return [None if seat["left"] else seat["name"] for seat in peer.room["seats"]]


class DropInTests(PartyCase):
    def test_a_newcomer_takes_the_lowest_free_seat_and_joins_the_open_ask(self):
        ada, bo, cy = self.match("fair", "Ada", "Bo", "Cy")
        cy.act(coins=2)
        bo.act(coins=9)
        bo.say("leave")
        self.assertEqual((names(cy), cy.room["seat"]), (["Ada", None, "Cy"], 2))
        self.world.run(4)
        di = self.player("Di")
        self.assertEqual(types(di.say("join", room=ada.code)), ["room", "state"])
        self.assertEqual((di.room["seat"], di.state["ask"], di.state["deadline"]), (1, 1, 6))
        self.assertEqual((names(ada), sorted(ada.state["waiting"])), (["Ada", "Di", "Cy"], [0, 1]))
        self.world.run(6)
        self.assertEqual(view(ada)["coins"], {"0": 0, "1": 0, "2": 2})

    def test_quick_match_and_the_list_lead_into_it_and_a_spectator_may_sit_down(self):
        [ada] = self.match("fair", "Ada")
        bo, eve = self.player("Bo"), self.spectator(ada.code)
        self.assertTrue(bo.say("list")[0]["rooms"][0]["open"])
        bo.say("quick", game="fair")
        eve.say("join", room=ada.code)
        self.assertEqual([(p.code, p.state["ask"]) for p in (bo, eve)], [(ada.code, 1)] * 2)

    def test_a_bot_gives_up_its_seat_only_when_the_room_is_full(self):
        [ada] = self.room("fair", "Ada")
        for kind in ("add_bot", "add_bot", "ready"):
            ada.say(kind)
        self.enter("Bo", ada.code)
        self.assertEqual(names(ada), ["Ada", "Easy bot", "Easy bot 2", "Bo"])
        robot = self.player("Robot", bot=True)
        self.assertRefused(robot.say("join", room=ada.code), "room_full")
        for name in ("Cy", "Di"):
            self.enter(name, ada.code)
        self.assertEqual(names(ada), ["Ada", "Di", "Cy", "Bo"])
        self.assertRefused(self.player("Ed").say("join", room=ada.code), "room_full")

    def test_a_drop_pauses_nobody_and_keeps_the_seat_for_a_while(self):
        ada, bo = self.match("range20", "Ada", "Bo")
        bo.hang_up()
        self.world.run(59)
        self.assertEqual((ada.room["phase"], names(ada)), ("playing", ["Ada", "Bo"]))
        self.assertGreater(ada.state["step"], 58 * 20)
        self.assertEqual(view(ada)["shots"], 0)
        self.world.run(2)
        self.assertEqual((names(ada), list(view(ada)["places"])), (["Ada"], ["0"]))

    def test_the_last_person_to_leave_closes_it_with_no_result(self):
        [ada] = self.room("fair", "Ada")
        for kind in ("add_bot", "ready", "leave"):
            ada.say(kind)
        self.assertEqual(
            (len(self.world.server.rooms), self.ask(ada, "history")["matches"]), (0, [])
        )

    def test_a_spectator_does_not_keep_it_going(self):
        [ada] = self.room("fair", "Ada")
        for kind in ("add_bot", "ready"):
            ada.say(kind)
        eve = self.spectator(ada.code)
        ada.say("leave")
        self.assertEqual((eve.last("error")["code"], eve.all("over")), ("room_closed", []))

    def test_a_freed_seat_goes_to_the_queue_even_if_it_was_away_at_the_time(self):
        ada, bo, cy, _ = self.match("fair", "Ada", "Bo", "Cy", "Di")
        eve, fay = self.player("Eve"), self.player("Fay")
        for peer in (eve, fay):
            peer.say("join", room=ada.code, queue=True)
        eve.hang_up()
        bo.say("leave")
        cy.say("leave")
        self.assertEqual((fay.room["seat"], self.back(eve).room["seat"]), (1, 2))

    def test_records_name_whoever_sat_there_at_the_time(self):
        ada, bo, cy = self.match("fair", "Ada", "Bo", "Cy")
        bo.say("leave")
        di = self.enter("{0}", ada.code)
        ada.say("leave")
        di.act(coins=5)
        cy.act(coins=1)
        self.shout(di, "quit")
        results = [(r["seat"], r["name"], r["rank"]) for r in cy.last("over")["results"]]
        self.assertEqual(results, [(1, "{0}", 1), (2, "Cy", 2)])
        self.assertEqual(names(cy), ["{0}", "Cy"])
        told = [line["text"] for line in self.ask(bo, "story", match=1)["lines"]]
        self.assertEqual(told[3:7], ["Bo goes", "{0} arrives", "Ada goes", "{0} gains 5"])
        recording = self.recording(bo)
        match = recording.replay.start(recording.game)
        played = recording.replay.play(match)
        again = [tell(line, recording.names_in(match)) for story in played for line in story or ()]
        self.assertEqual(again, told)
        self.assertEqual(self.ask(cy, "history", mine=True)["matches"][0]["seat"], 2)
        board = self.ask(cy, "leaderboard", game="fair")
        self.assertEqual((board["by"], [s["value"] for s in board["standings"]]), ("score", [5, 1]))

    def test_seats_come_back_after_a_crash_with_or_without_checkpoints(self):
        for game in ("fair", "loose"):
            options = {"seconds": 0.04, "pause": 0.04, "rounds": 1000}
            ada, bo, _ = self.match(game, "Ada", "Bo", "Cy", options=options)
            bo.say("leave")
            di = self.enter("Di", ada.code)
            self.world.run(26)
            ada.say("leave")
            before = di.state
            self.restart()
            di = self.back(di)
            self.assertEqual((names(di), di.room["seat"]), ([None, "Di", "Cy"], 1))
            self.assertEqual((di.state["step"], view(di)), (before["step"], before["view"]))
            self.assertGreater(before["step"], 600)
            self.assertEqual(self.enter("Ed", di.code).room["seat"], 0)
            self.world.server.rooms[di.code].close("the test is over")

    def test_arrivals_have_a_rate_and_a_slow_store_holds_up_no_states(self):
        [ada] = self.match("range20", "Ada")
        bo = self.player("Bo")
        for _ in range(30):
            bo.post("join", room=ada.code)
            bo.post("leave")
        self.world.run(5.5)
        self.assertEqual(len(self.world.log.named("match.joined")), 15)
        self.world.run(17)
        bo.take()
        self.store.hold()
        bo.post("join", room=ada.code)
        ada.take()
        self.world.run(0.4)
        self.assertEqual((types(ada.take()), bo.take()), (["state"] * 8, []))
        self.store.release()
        self.assertEqual(types(bo.take())[:2], ["room", "state"])

    def test_a_long_replay_holds_up_only_its_own_people(self):
        [ada] = self.match("loose", "Ada", options={"seconds": 0, "pause": 0, "rounds": 1000})
        self.world.run(10)
        [bo] = self.match("fair", "Bo")
        self.world.crash()
        slices = []

        def run(queue, job):
            try:
                for _ in range(100):
                    next(job)
            except StopIteration as finished:
                return succeed(finished.value)
            slices.append(job)
            return deferLater(self.world.clock, 1, run, queue, job)

        self.patch(WorkQueue, "run", run)
        self.world.start()
        self.assertEqual((self.back(bo).state["ask"], len(slices)), (1, 1))
        cy = self.player("Cy")
        self.assertEqual(cy.say("join", room=ada.code), [])
        self.assertGreaterEqual(self.back(ada).state["step"], 295)
        self.assertEqual(names(cy), ["Ada", "Cy"])


class Sparse(Fair):
    """It has scores only for those who gained, and does not rank whoever sent a note."""

    def pending(self):
        if self.round < self.options.rounds:
            return super().pending()
        gains = {seat: purse.coins for seat, purse in self.purses.items() if purse.coins}
        return Over.by_score(gains, unranked=[seat for seat, _, _ in self.notes])


class PartialResultTests(PartyCase):
    games = tuple(
        evolve(game, start=lambda _, options, __: Sparse(options)) for game in (fair, league)
    )

    def places(self, peer):
        self.shout(peer, "quit")
        return [(each["name"], each["rank"]) for each in peer.last("over")["results"]]

    def test_seats_without_a_score_are_last_even_the_highest(self):
        _, bo, _ = self.match("fair", "Ada", "Bo", "Cy")
        bo.act(coins=1)
        self.world.run(10)
        self.assertEqual(self.places(bo), [("Ada", 2), ("Bo", 1), ("Cy", 2)])

    def test_an_unranked_seat_is_in_no_result_or_record(self):
        ada, bo = self.match("fair", "Ada", "Bo")
        ada.act(coins=9)
        bo.act(coins=1)
        self.shout(ada, "note")
        self.assertEqual(self.places(ada), [("Bo", 1)])
        board = self.ask(ada, "leaderboard", game="fair")["standings"]
        self.assertEqual([(each["name"], each["value"]) for each in board], [("Bo", 1)])
        self.assertEqual([each.seat for each in self.recording(ada).record.results], [1])

    def test_a_result_is_never_empty(self):
        [ada] = self.match("fair", "Ada")
        self.shout(ada, "note")
        self.assertEqual(self.places(ada), [("Ada", 1)])

    def test_other_games_rank_everyone(self):
        self.failures_expected = 1
        ada, bo = self.match("league", "Ada", "Bo")
        for peer in (ada, bo):
            peer.act(coins=1)
        self.shout(ada, "note")
        self.assertRefused(self.shout(ada, "quit"), "game_failed")
