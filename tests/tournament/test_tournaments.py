from unittest import mock

from tests.support import ServerCase, types
from tests.tournament.support import matches, member, play, table
from twistedgames.server.limits import Limits
from twistedgames.server.tournament import state


class TournamentCase(ServerCase):
    def open(self, *names, game="tictactoe", tournament="knockout", start=True, **fields):
        self.organiser = self.player("Org")
        [created] = self.organiser.say("create", game=game, tournament=tournament, **fields)
        self.code = created["code"]
        peers = [self.player(name) for name in names]
        for peer in peers:
            self.assertEqual(types(peer.say("join", room=self.code.lower())), ["tournament"])
        if start:
            self.organiser.say("start")
        return peers

    def restart(self, *peers):
        self.world.crash()
        self.world.start()
        back = [
            self.player(peer.last("welcome")["name"], key=peer.key)
            for peer in (self.organiser, *peers)
        ]
        self.organiser = back[0]
        return back[1:]


class KnockoutTests(TournamentCase):
    def test_from_the_draw_to_the_records(self):
        ada, bo, cy = self.open("Ada", "Bo", "Cy")
        self.assertEqual(
            matches(ada),
            [
                ("over", "bye", "Ada"),
                ("due", "", "Bo", "Cy"),
                ("waiting", "", "Ada", "Winner of match 2"),
            ],
        )
        self.assertEqual(
            (ada.room, bo.room["tournament"], bo.room["host"]), (None, self.code, None)
        )
        self.assertEqual(types(ada.say("watch", room=bo.code)), ["room"])
        play(cy, bo)
        play(cy, ada)
        self.assertEqual(table(self.organiser), [(1, "Cy"), (2, "Ada"), (3, "Bo")])
        self.assertEqual(bo.last("tournament")["phase"], "over")
        self.world.run(1000)
        self.assertEqual((self.world.store.rooms, bo.last("tournament")["closed"]), ({}, True))
        [record] = bo.say("tournaments")[0]["tournaments"]
        [past] = bo.say("past_tournament", number=record["number"])
        self.assertEqual((record["winner"], len(past["tournament"]["matches"])), ("Cy", 3))

    def test_a_result_comes_before_the_tournament_that_counts_it(self):
        ada, bo = self.open("Ada", "Bo")
        play(ada, bo)
        final = next(
            n for n, raw in enumerate(bo.raw) if b'"format":"knockout","phase":"over"' in raw
        )
        self.assertIn(b'"type":"over"', b"".join(bo.raw[:final]))

    def test_the_bracket_follows_a_change_of_name(self):
        ada, _ = self.open("Ada", "Bo")
        self.player("bo", key=ada.key)
        self.assertEqual(matches(self.organiser), [("due", "", "bo (2)", "Bo")])

    def test_seeding_is_by_rating(self):
        loser, winner = self.match("tictactoe", "Loser", "Winner")
        loser.say("leave")
        self.open("Newcomer", start=False)
        for peer in (loser, winner):
            peer.say("join", room=self.code)
        self.assertEqual([name for _, name in table(winner)], ["Winner", "Newcomer", "Loser"])

    def test_a_draw_is_replayed_twice_and_then_the_better_seed_goes_on(self):
        ada, bo = self.open("Ada", "Bo")
        starters = []
        for _ in range(3):
            starters.append(ada.room["seats"][0]["name"])
            play(ada, bo, drawn=True)
        self.assertEqual(starters, ["Ada", "Bo", "Ada"])
        self.assertEqual((matches(bo)[0][1], table(bo)), ("by seed", [(1, "Ada"), (2, "Bo")]))

    def test_whoever_does_not_turn_up_loses_and_a_latecomer_is_seated(self):
        ada, bo, cy, di = self.open("Ada", "Bo", "Cy", "Di", start=False)
        ada.hang_up()
        bo.hang_up()
        self.organiser.say("start")
        di.say("ready")
        self.world.run(100)
        bo = self.player("Bo", key=bo.key)
        self.assertEqual(types(bo.take())[:3], ["welcome", "tournament", "room"])
        play(bo, cy)
        self.world.run(21)
        self.assertEqual(
            matches(di)[::2], [("over", "walkover", "Ada", "Di"), ("due", "", "Di", "Bo")]
        )

    def test_a_stand_in_wins_nobody_a_match_or_points(self):
        ada, bo = self.open("Ada", "Bo")
        for peer in (ada, bo):
            peer.say("ready")
        for col in (0, 1):
            ada.act(row=0, col=col)
            bo.act(row=1, col=col)
        ada.hang_up()
        self.world.run(11)
        self.assertEqual([each["rank"] for each in bo.last("over")["results"]], [1, 2])
        self.assertEqual(table(bo), [(1, "Bo"), (2, "Ada")])
        self.assertEqual({(each["points"], each["wins"]) for each in bo.room["scores"]}, {(0, 0)})

    def test_those_who_tie_behind_the_champion_share_a_place(self):
        self.build(limits=Limits(match_seconds=1))
        peers = self.open("Ada", "Bo", "Cy", "Di", game="nimmt")
        for peer in peers:
            peer.say("ready")
        self.world.server.rooms[peers[0].code].match.rules.heads[:] = [9, 1, 5, 5]
        self.world.run(2)
        self.assertEqual(table(peers[0]), [(1, "Bo"), (2, "Cy"), (2, "Di"), (4, "Ada")])

    def test_nobody_wins_by_staying_away(self):
        for format in ("knockout", "league"):
            ada, _ = self.open("Ada", "Bo", tournament=format)
            self.world.run(121)
            self.assertEqual(table(ada), [(2, "Ada"), (2, "Bo")])
            self.assertEqual(ada.say("tournaments")[0]["tournaments"][0]["winner"], "")

    def test_third_place_is_played_only_if_it_is_asked_for(self):
        ada, bo, cy, di = self.open("Ada", "Bo", "Cy", "Di", third_place=True)
        for winner, loser in [(ada, di), (cy, bo), (di, bo), (cy, ada)]:
            play(winner, loser)
        self.assertEqual(table(ada), [(1, "Cy"), (2, "Ada"), (3, "Di"), (4, "Bo")])

    def test_larger_games_play_at_tables_and_the_best_go_on(self):
        self.build(limits=Limits(turn_seconds=0.1))
        peers = self.open(*"ABCDEFG", game="nimmt", options={"max_deals": 1})
        while self.organiser.last("tournament")["phase"] != "over":
            for peer in peers:
                if peer.room["phase"] == "waiting":
                    peer.say("ready")
            self.world.run(5)
        *tables, final = self.organiser.last("tournament")["matches"]
        self.assertEqual(sorted(len(each["slots"]) for each in tables), [3, 4])
        best = {s["name"] for each in tables for s in each["slots"] if s["rank"] <= each["advance"]}
        self.assertEqual({slot["name"] for slot in final["slots"]}, best)


class LeagueTests(TournamentCase):
    def test_a_whole_rounds_walkovers_are_worked_out_together(self):
        self.open(*(f"Player {n}" for n in range(16)), tournament="league")
        with mock.patch.object(state, "work_out", wraps=state.work_out) as work_out:
            self.world.run(121)
        self.assertEqual([each[1] for each in matches(self.organiser)].count("walkover"), 8)
        self.assertLess(work_out.call_count, 4)

    def test_all_play_all_for_points(self):
        ada, bo, cy = self.open("Ada", "Bo", "Cy", tournament="league")
        play(bo, cy)
        play(ada, cy, drawn=True)
        play(bo, ada)
        standings = ada.last("tournament")["standings"]
        rows = [(each["rank"], each["name"], each["points"], each["draws"]) for each in standings]
        self.assertEqual(rows, [(1, "Bo", 4, 0), (2, "Ada", 1, 1), (2, "Cy", 1, 1)])


class OrganiserTests(TournamentCase):
    def test_a_correction_undoes_what_followed_from_the_result(self):
        ada, bo, cy = self.open("Ada", "Bo", "Cy")
        play(bo, cy)
        ada.say("ready")
        bo.say("ready")
        self.organiser.say("correct", match=2, order=[member(cy), member(bo)])
        self.assertEqual(
            matches(ada)[1:], [("over", "corrected", "Bo", "Cy"), ("due", "", "Ada", "Cy")]
        )
        self.assertEqual(bo.last("error")["code"], "room_closed")
        play(cy, ada)
        self.assertEqual(table(bo)[0], (1, "Cy"))

    def test_a_correction_does_not_end_a_match_outside_the_tournament(self):
        ada, bo, cy = self.open("Ada", "Bo", "Cy")
        play(bo, cy)
        cy.say("create", game="tictactoe")
        cy.say("add_bot")
        cy.say("ready")
        own = cy.code
        self.organiser.say("correct", match=2, order=[member(cy), member(bo)])
        self.assertEqual((cy.code, cy.room["phase"], cy.last("error")), (own, "playing", None))
        cy.say("leave")
        cy.say("join", room=ada.code)
        play(cy, ada)
        self.assertEqual(table(bo)[0], (1, "Cy"))

    def test_a_match_can_be_replayed_even_after_the_end(self):
        ada, bo = self.open("Ada", "Bo")
        play(ada, bo)
        self.organiser.say("replay_match", match=1)
        play(bo, ada)
        self.assertEqual(
            [each["winner"] for each in ada.say("tournaments")[0]["tournaments"]], ["Bo"]
        )

    def test_a_withdrawn_entrant_loses_whether_waiting_or_playing(self):
        ada, bo, cy, di = self.open("Ada", "Bo", "Cy", "Di")
        bo.say("ready")
        cy.say("ready")
        self.organiser.say("withdraw", member=member(ada))
        bo.say("withdraw")
        self.assertEqual(matches(di)[2], ("due", "", "Di", "Cy"))
        self.assertEqual(ada.say("create", game="pong")[-1]["game"], "pong")

    def test_leaving_withdraws_an_entrant_only_before_it_has_begun(self):
        ada, bo, _, di = self.open("Ada", "Bo", "Cy", "Di", start=False)
        di.say("leave")
        self.organiser.say("start")
        self.assertEqual(types(ada.say("leave")), ["rooms"])
        self.assertEqual(matches(bo)[-1], ("waiting", "", "Ada", "Winner of match 2"))

    def test_only_the_organiser_does_the_organisers_jobs(self):
        ada, bo = self.open("Ada", "Bo", start=False)
        order = [member(ada), member(bo)]
        jobs = {"start": {}, "cancel": {}, "withdraw": {"member": member(bo)}}
        jobs |= {"replay_match": {"match": 1}, "correct": {"match": 1, "order": order}}
        for job, fields in jobs.items():
            self.assertRefused(ada.say(job, **fields), "not_host")
        self.organiser.say("start")
        for job in ("add_bot", "start"):
            self.assertRefused(ada.say(job), "not_host")
        self.assertRefused(self.organiser.say("correct", match=1, order=order[:1]), "bad_message")
        self.assertRefused(self.organiser.say("replay_match", match=2), "unknown_match")
        self.assertRefused(self.organiser.say("join", room=ada.code), "room_full")
        self.assertRefused(self.player("Late").say("join", room=self.code), "in_match")

    def test_cancelling_closes_its_rooms_and_frees_its_entrants(self):
        ada, _ = self.open("Ada", "Bo")
        self.assertRefused(ada.say("quick", game="pong"), "in_match", "Withdraw")
        self.organiser.say("cancel")
        self.assertIn("cancelled", ada.last("tournament")["reason"])
        self.assertEqual(self.world.store.rooms, {})
        self.assertEqual(types(ada.say("quick", game="pong")), ["room"])


class LimitTests(TournamentCase):
    def test_what_cannot_be_a_tournament_is_refused(self):
        ada = self.player("Ada")
        for fields in (
            {"game": "shooter"},
            {"game": "nimmt", "table": 11},
            {"game": "pong", "table": 1},
        ):
            self.assertRefused(ada.say("create", tournament="league", **fields), "bad_option")

    def test_entrants_and_an_addresss_tournaments_are_limited(self):
        self.build(limits=Limits(entrants=1, tournaments_per_address=1))
        self.world.network.client_host = "198.51.100.7"
        self.open("Ada", start=False)
        bo = self.player("Bo")
        self.assertRefused(self.organiser.say("start"), "too_few")
        self.assertRefused(bo.say("join", room=self.code), "room_full")
        self.assertRefused(bo.say("create", game="pong", tournament="league"), "server_full")
        self.assertEqual([each["code"] for each in bo.say("list")[0]["tournaments"]], [self.code])

    def test_entering_and_withdrawing_in_a_loop_floods_nobody(self):
        [ada] = self.open("Ada", start=False)
        for _ in range(100):
            ada.post("withdraw")
            ada.post("join", room=self.code)
        self.organiser.take()
        self.world.run(2)
        self.assertIn(len(self.organiser.take()), range(1, 10))

    def test_an_abandoned_one_expires_whether_or_not_it_has_begun(self):
        for start in (False, True):
            for peer in (*self.open("Ada", "Bo", "Cy", start=start), self.organiser):
                peer.hang_up()
            self.world.run(1200)
            self.assertEqual((self.world.store.rooms, len(self.world.server.roster)), ({}, 0))

    def test_the_largest_bracket_reaches_everyone_at_about_a_megabyte_a_second(self):
        self.organiser = self.player("Org")
        self.organiser.post("create", game="tictactoe", tournament="knockout")
        self.world.run(1)
        peers = [self.player(f"Entrant {number}") for number in range(128)]
        for peer in peers:
            peer.post("join", room=self.organiser.last("tournament")["code"])
        self.world.run(10)
        self.organiser.post("start")
        self.world.run(2)
        told = [raw for peer in peers for raw in peer.raw if b'"knockout","phase":"playing"' in raw]
        self.assertLess(sum(map(len, told)), 2_500_000)
        self.assertTrue(all(peer.room for peer in peers))
        self.world.run(8)
        self.assertEqual({peer.last("tournament")["phase"] for peer in peers}, {"playing"})

    def test_one_that_its_organiser_has_left_for_another_expires(self):
        self.open(start=False)
        second = self.organiser.say("create", game="pong", tournament="league")[-1]["code"]
        self.world.run(1000)
        self.assertEqual(list(self.world.store.rooms), [second])


class CrashTests(TournamentCase):
    def test_an_organiser_comes_back_to_the_tournament_that_is_not_over(self):
        play(*self.open("Ada", "Bo"))
        self.organiser.say("create", game="tictactoe", tournament="league")
        self.restart()
        self.assertEqual(self.organiser.last("tournament")["format"], "league")

    def test_it_goes_on_through_a_crash_at_every_stage(self):
        ada, bo, cy = self.restart(*self.open("Ada", "Bo", "Cy", start=False))
        self.assertEqual(self.world.log.named("tournament.recovered")[0]["entrants"], 3)
        self.organiser.say("start")
        ada, bo, cy = self.restart(ada, bo, cy)
        play(cy, bo)
        ada, bo, cy = self.restart(ada, bo, cy)
        ada.say("ready")
        cy.say("ready")
        ada.act(row=1, col=1)
        ada, bo, cy = self.restart(ada, bo, cy)
        self.assertEqual(cy.state["step"], 1)
        cy.say("leave")
        self.assertEqual(table(self.organiser), [(1, "Ada"), (2, "Cy"), (3, "Bo")])
