"""`history`, `leaderboard` and `replay`, against a server in memory."""

import csv
import json
from argparse import ArgumentParser

from twisted.internet.defer import Deferred

from tests.e2e.harness import scratch
from tests.server.test_records import RecordsCase
from twistedgames import replay_file
from twistedgames.cli.asking import Asker
from twistedgames.cli.commands import history, leaderboard, replay
from twistedgames.cli.common import Failed
from twistedgames.cli.terminal import table
from twistedgames.server.limits import Limits
from twistedgames.server.records import queries as records


class CommandTests(RecordsCase):
    def call(self, module, main, *arguments):
        parser = ArgumentParser()
        module.add_arguments(parser)
        asker = Asker(self.world.network, self.world.address)
        done = Deferred.fromCoroutine(main(asker, parser.parse_args(map(str, arguments))))
        self.world.run_until(lambda: done.called)
        asker.client.stop()
        return done

    def lines(self, *command):
        return self.successResultOf(self.call(*command)).splitlines()

    def complaint(self, *command):
        return str(self.failureResultOf(self.call(*command), Failed).value)

    def test_history_lists_as_many_as_asked_over_several_pages(self):
        self.assertIn("No match", self.lines(history, history.list_matches)[0])
        self.patch(records, "HISTORY_MATCHES", 2)
        for _ in range(4):
            self.finished()
        _, *rows, hint = self.lines(history, history.list_matches, "--limit", 3)
        self.assertEqual([row.split()[0] for row in rows], ["4", "3", "2"])
        self.assertTrue(rows[0].endswith("1. Ada (1); 2. Bo (0)"), rows[0])
        self.assertIn("older", hint)

    def test_exports_are_whole_and_a_formula_stays_text(self):
        self.assertEqual(
            json.loads("".join(self.lines(history, history.list_matches, "--json"))), []
        )
        self.patch(records, "HISTORY_MATCHES", 2), self.patch(records, "EXPORTED_STANDINGS", 2)
        names = ["=1+1", "+A1", "-2", "@SUM(A1)", 'Zoë, "Z"', "Bo"]
        for pair in zip(names[::2], names[1::2], strict=True):
            self.match("tictactoe", *pair)[1].say("leave")
        safe = sorted([f"'{name}" for name in names[:4]] + names[4:])
        board = (leaderboard, leaderboard.show, "tictactoe")
        for command in ((history, history.list_matches), board):
            rows = csv.DictReader(self.lines(*command, "--csv"))
            self.assertEqual(sorted(row["name"] for row in rows), safe)
        best = json.loads("".join(self.lines(*board, "--json")))
        self.assertEqual(sorted(each["name"] for each in best), sorted(names))
        self.assertEqual([each["rank"] for each in best], [1, 1, 1, 4, 4, 4])
        peer, parts = self.player("Eve"), [{"rest": 0, "text": ""}]
        while "rest" in parts[-1]:
            parts += peer.say("export", of="history", format="json", start=parts[-1]["rest"])
        whole = "".join(part["text"] for part in parts).splitlines()
        self.assertEqual(whole, self.lines(history, history.list_matches, "--json"))

    def test_an_earlier_season_can_be_read(self):
        self.finished()
        self.successResultOf(Deferred.fromCoroutine(self.world.store.start_season("Spring")))
        board = (leaderboard, leaderboard.show, "tictactoe")
        title, _, others = self.lines(*board)
        self.assertEqual((title, "1 (First season)" in others), ("Season 2: Spring", True))
        self.assertIn("Ada", self.lines(*board, "--season", 1)[2])
        self.assertIn("no season 3", self.complaint(history, history.list_matches, "--season", 3))

    def test_a_story_has_the_times_the_turns_and_the_result(self):
        ada, bo = self.match("nimmt", "Ada", "[bold]Bo")
        self.world.run(31)
        cards = [peer.state["view"]["hand"][-1] for peer in (ada, bo)]
        for peer, card in zip((ada, bo), cards, strict=True):
            peer.act(card=card)
        bo.say("leave")
        lines = self.lines(history, history.tell_story, "#1")
        self.assertEqual(lines[0], "Match 1: nimmt, played by Ada, [bold]Bo")
        self.assertIn("lasted 0:31", lines[1])
        self.assertRegex(lines[3], rf"^0:31  .* plays {min(cards)}\b")
        self.assertRegex(lines[4], rf"^ +\S+ plays {max(cards)}\b")
        self.assertEqual(lines[-1].split(), ["2", "[bold]Bo", "0", "left"])

    def test_the_leaderboard(self):
        self.assertIn("No ratings", self.lines(leaderboard, leaderboard.show, "tictactoe")[0])
        self.finished()
        rows = [line.split() for line in self.lines(leaderboard, leaderboard.show, "TicTacToe")]
        self.assertEqual([row[:2] for row in rows[1:]], [["1", "Ada"], ["2", "Bo"]])
        self.assertIn("The games are", self.complaint(leaderboard, leaderboard.show, "go"))

    def test_a_long_replay_is_fetched_whole_from_a_server_that_says_slow_down(self):
        self.build(limits=Limits(record_burst=1))
        self.patch(records, "PART_BYTES", 1)
        ada, over = self.long_pong(45)
        path = scratch(self) / "saved"
        self.lines(replay, replay.save, over["match"], "--output", path)
        self.assertEqual(replay_file.load(path, self.world.catalog).replay.steps, ada.state["step"])

    def test_a_failure_leaves_the_output_file_alone(self):
        path = scratch(self) / "saved"
        path.write_text("precious")
        self.assertIn("no finished match 5", self.complaint(replay, replay.save, 5, "-o", path))
        self.finished()
        self.assertIn("cannot write", self.complaint(replay, replay.save, 1, "-o", path / "no"))
        self.world.crash()
        self.assertIn("cannot reach", self.complaint(replay, replay.save, 1, "-o", path))
        self.assertEqual(path.read_text(), "precious")

    def test_columns_line_up_in_any_script_and_nothing_steers_the_terminal(self):
        shown = table([("艾达", 1), ("Bo\x1b\n", 22), ("x\u0301", 3)], "<>")
        self.assertEqual(shown.split("\n"), ["艾达   1", "Bo    22", "x\u0301      3"])
