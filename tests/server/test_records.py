from base64 import b64decode
from random import Random

from attrs import evolve
from twisted.internet.defer import Deferred

from tests.support import ServerCase, types
from twistedgames import replay_file
from twistedgames.server.limits import Limits
from twistedgames.server.records import queries as records


class RecordsCase(ServerCase):
    def ask(self, peer, type, **fields):
        peer.take()
        peer.post(type, **fields)
        self.world.run_until(lambda: peer.unread)
        [answer] = peer.take()
        return answer

    def win(self, ada, bo):
        for peer, row, col in [(ada, 0, 0), (bo, 1, 0), (ada, 0, 1), (bo, 1, 1), (ada, 0, 2)]:
            peer.act(row=row, col=col)
        return ada.last("over")["match"]

    def finished(self, names=("Ada", "Bo")):
        ada, bo = self.match("tictactoe", *names)
        return ada, bo, self.win(ada, bo)

    def long_pong(self, seconds=70):
        """Both wiggle at every state, until Bo leaves."""
        ada, bo = self.match("pong", "Ada", "Bo", options={"points": 99})
        random = Random(1)
        for seq in range(seconds * 10):
            for peer in (ada, bo):
                peer.post("input", seq=seq, action={"target": random.randrange(50, 750)})
            self.world.run(0.1)
        bo.say("leave")
        return ada, ada.last("over")

    def standings(self, peer, game):
        board = self.ask(peer, "leaderboard", game=game)
        return [(each["name"], each["value"]) for each in board["standings"]]


class HistoryTests(RecordsCase):
    def test_a_match_is_in_the_history_of_its_players(self):
        _, bo, number = self.finished()
        self.finished(("Cy", "Di"))
        [record] = self.ask(bo, "history", mine=True)["matches"]
        self.assertEqual(
            (record["match"], record["game"], record["seat"]), (number, "tictactoe", 1)
        )
        self.assertEqual(record["results"], bo.last("over")["results"])
        self.assertEqual(len(self.ask(bo, "history", game=" TicTacToe")["matches"]), 2)
        self.assertEqual(self.ask(bo, "history", game="pong")["matches"], [])
        self.assertEqual(self.ask(bo, "history", game="chess")["code"], "unknown_game")

    def test_history_comes_in_pages(self):
        self.patch(records, "HISTORY_MATCHES", 2)
        for _ in range(3):
            ada, *_ = self.finished()
        first = self.ask(ada, "history")
        second = self.ask(ada, "history", before=first["matches"][-1]["match"])
        numbers = [[record["match"] for record in page["matches"]] for page in (first, second)]
        self.assertEqual((numbers, first["more"], "more" in second), ([[3, 2], [1]], True, False))

    def test_the_story_says_who_played_what_and_when(self):
        ada, bo = self.match("tictactoe", "{1}", "Bo")
        self.world.run(7)
        story = self.ask(bo, "story", match=self.win(ada, bo))
        lines = story["lines"]
        self.assertEqual([line["text"].split()[0] for line in lines[:3]], ["{1}", "Bo", "{1}"])
        self.assertEqual((lines[0]["step"], lines[0]["seconds"]), (1, 7))
        self.assertEqual(story["record"]["seconds"], 7)

    def test_nothing_of_a_running_match_is_given(self):
        ada, _ = self.match("nimmt", "Ada", "Bo")
        ada.act(card=ada.state["view"]["hand"][0])
        self.assertEqual(self.ask(ada, "history")["matches"], [])
        for kind in ("story", "replay"):
            self.assertRefused([self.ask(ada, kind, match=1)], "unknown_match", "once it is over")

    def test_a_guest_reads_the_records_and_leaves_no_identity(self):
        self.finished()
        guest = self.player("Guest", guest=True)
        self.assertEqual(len(self.ask(guest, "history")["matches"]), 1)
        self.assertRefused(guest.say("quick", game="pong"), "hello_first", "guest")
        self.assertEqual((guest.key, len(self.world.store.players)), ("", 2))

    def test_old_journals_are_swept_and_those_present_are_kept(self):
        self.build(limits=Limits(journal_days=0.01, unused_identity_days=0.01))
        ada, _, number = self.finished()
        here, gone = self.player("Here"), self.player("Gone")
        gone.hang_up()
        self.world.server.pruner.start()
        self.world.run(1800)
        self.assertRefused([self.ask(ada, "replay", match=number)], "no_replay", "no longer kept")
        story = self.ask(ada, "story", match=number)
        self.assertEqual((story["lines"], story["pruned"]), ([], True))
        self.assertEqual(self.world.log.named("store.pruned"), [{"pages": 5, "identities": 1}])
        here.hang_up()
        self.assertEqual(self.player("Here", key=here.key).key, here.key)
        self.assertNotEqual(self.player("Gone", key=gone.key).key, gone.key)


class ReplayTests(RecordsCase):
    def test_every_games_replay_comes_to_its_result(self):
        self.build(limits=Limits(turn_seconds=1))
        for game in self.world.catalog:
            if game.drop_in:
                continue  # Whoever leaves one has no part in its result.
            [ada] = self.room(game.name, "Ada")
            for _ in range(game.seats[0] - 1):
                ada.say("add_bot")
            ada.say("ready")
            ada.say("input", seq=1, action={"target": 90})
            self.world.run(6)
            ada.say("leave")
            record = self.ask(ada, "history", mine=True)["matches"][-1]
            data = b64decode(self.ask(ada, "replay", match=record["match"])["data"])
            recording = replay_file.parse(data, self.world.catalog)
            self.assertEqual((recording.game, recording.names[0]), (game, "Ada"))
            self.assertIsNotNone(recording.replay.entries[0].action)

    def test_a_long_match_comes_in_parts_that_join_up(self):
        ada, over = self.long_pong()
        whole = {kind: self.ask(ada, kind, match=over["match"]) for kind in ("replay", "story")}
        self.patch(records, "PART_BYTES", 1)
        parts = {kind: [self.ask(ada, kind, match=over["match"])] for kind in whole}
        for kind, got in parts.items():
            while "rest" in got[-1]:
                got.append(self.ask(ada, kind, match=over["match"], start=got[-1]["rest"]))
            self.assertGreater(len(got), 2)
        data = b"".join(b64decode(part["data"]) for part in parts["replay"])
        self.assertEqual(data, b64decode(whole["replay"]["data"]))
        self.assertEqual(
            replay_file.parse(data, self.world.catalog).replay.steps, ada.state["step"]
        )
        lines = [line for part in parts["story"] for line in part["lines"]]
        self.assertEqual(lines, whole["story"]["lines"])

    def test_a_damaged_journal_is_refused(self):
        ada, _, number = self.finished()
        pages = self.world.store.matches[number].pages
        pages[1] = evolve(pages[1], data=b"junk")
        self.assertRefused([self.ask(ada, "replay", match=number)], "no_replay", "damaged")
        del pages[1]
        self.assertRefused([self.ask(ada, "story", match=number)], "no_replay", "damaged")


class RatingTests(RecordsCase):
    def test_the_winner_rises_and_sees_themselves(self):
        ada, *_ = self.finished()
        board = self.ask(ada, "leaderboard", game="TicTacToe")
        self.assertEqual((board["game"], board["by"]), ("tictactoe", "rating"))
        self.assertEqual([each["you"] for each in board["standings"]], [True, False])
        self.assertTrue(board["standings"][0]["value"] > 1000 > board["standings"][1]["value"])

    def test_beating_a_bot_on_the_protocol_gives_no_rating(self):
        [ada] = self.room("tictactoe", "Ada")
        robot = self.player("Robot", bot=True)
        robot.say("join", room=ada.code)
        for peer in (ada, robot):
            peer.say("ready")
        self.win(ada, robot)
        self.assertEqual(self.standings(ada, "tictactoe"), [])

    def test_leaving_is_a_loss(self):
        ada, bo = self.match("pong", "Ada", "Bo")
        ada.say("leave")
        (first, high), (_, low) = self.standings(bo, "pong")
        self.assertEqual(first, "Bo")
        self.assertTrue(high > 1000 > low)

    def test_pulling_the_cable_does_not_end_the_match_unrated(self):
        ada, bo = self.match("tictactoe", "Ada", "Bo")
        bo.hang_up()
        # Ada never moves either, so bots play it out.
        self.world.run_until(lambda: self.world.log.named("match.over"), within=600)
        self.assertEqual({name for name, _ in self.standings(ada, "tictactoe")}, {"Ada", "Bo"})

    def test_whoever_pulled_the_cable_loses_when_the_other_tires_of_the_bot(self):
        for give_up in (lambda ada: ada.say("leave"), lambda ada: ada.hang_up()):
            self.build()
            ada, bo = self.match("pong", "Ada", "Bo", options={"points": 99})
            bo.hang_up()
            self.world.run(self.world.limits.drop_seconds + 1)
            give_up(ada)
            self.world.run(1200)
            board = self.standings(self.player("Eve"), "pong")
            self.assertEqual([name for name, _ in board], ["Ada", "Bo"])
            self.assertEqual(self.world.server.rooms, {})

    def test_an_outage_that_takes_both_players_rates_neither(self):
        for peer in self.match("pong", "Ada", "Bo"):
            peer.hang_up()
        self.world.run(600)
        self.assertEqual(self.standings(self.player("Eve"), "pong"), [])

    def test_bricks_keeps_the_best_score(self):
        [ada] = self.match("bricks", "Ada")
        self.world.run_until(lambda: self.world.log.named("match.over"), within=600)
        score = ada.last("over")["results"][0]["score"]
        self.assertEqual(self.ask(ada, "leaderboard", game="bricks")["by"], "score")
        self.assertEqual(self.standings(ada, "bricks"), [("Ada", score)])
        self.assertGreater(score, 0)


class LimitTests(RecordsCase):
    def test_one_player_may_ask_only_so_fast(self):
        self.build(limits=Limits(record_burst=2))
        ada = self.player("Ada")
        answers = [self.ask(ada, "history") for _ in range(3)]
        self.assertEqual(types(answers), ["history", "history", "error"])
        self.world.run(1)
        self.assertEqual(self.ask(ada, "history")["type"], "history")

    def test_a_crowd_is_served_at_the_stores_pace(self):
        crowd = [self.player("Ada") for _ in range(records.READ_BURST + 20)]
        for peer in crowd:
            peer.post("history")
        self.assertEqual(sum(bool(peer.last("history")) for peer in crowd), records.READ_BURST)
        self.world.run(21 / records.READS_PER_SECOND)
        self.assertTrue(all(peer.last("history") for peer in crowd))

    def test_a_store_that_hangs_holds_few_askers_and_not_for_long(self):
        async def hang(*args, **kwargs):
            await Deferred()

        self.build(limits=Limits(record_askers=1))
        self.patch(self.world.store, "history", hang)
        ada, bo = self.player("Ada"), self.player("Bo")
        self.assertEqual(ada.say("history"), [])
        self.assertRefused(bo.say("leaderboard", game="pong"), "too_fast")
        self.world.run(6)
        self.assertRefused(ada.take(), "unavailable")
        self.assertEqual(types(bo.say("leaderboard", game="pong")), ["leaderboard"])
