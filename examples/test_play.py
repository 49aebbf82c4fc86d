"""Plays each example, once it is installed, on a real daemon."""

from tests.e2e.harness import CLI, Daemon, Process, ProcessCase, Socket


class PlayTests(ProcessCase):
    def seat(self, game, **options):
        """A daemon, the host of a new room on it, and the room's code."""
        daemon = Daemon(self)
        host = Socket(self, daemon.port)
        host.hello("Ada")
        host.send("create", game=game, options=options)
        return daemon, host, host.until("room")["room"]

    def test_the_hard_bot_beats_someone_who_fills_connect4_from_the_left(self):
        _, ada, _ = self.seat("connect4")
        ada.send("add_bot", level="hard")
        ada.send("ready")
        while (message := ada.receive())["type"] != "over":
            self.assertNotEqual(message["type"], "error", message)
            if message["type"] == "state" and message["ask"]:
                column = message["view"]["cells"][0].index(None)
                ada.send("act", ask=message["ask"], action={"column": column})
        self.assertEqual([result["rank"] for result in message["results"]], [2, 1])

    def test_chess_goes_on_after_a_crash_until_a_resignation(self):
        daemon = Daemon(self)
        ada = Socket(self, daemon.port)
        key = ada.hello("Ada")["key"]
        ada.send("create", game="chess")
        ada.send("add_bot", level="easy")
        ada.send("ready")
        ada.send("act", ask=ada.until("state")["ask"], action={"uci": "e2e4"})
        position = ada.until("state", step=2)["view"]["fen"]
        daemon.kill()

        ada = Socket(self, Daemon(self, state_dir=daemon.state_dir).port)
        ada.hello("Ada", key=key)
        self.assertEqual(ada.until("state")["view"]["fen"], position)
        ada.send("command", command="resign")
        self.assertEqual([result["rank"] for result in ada.until("over")["results"]], [2, 1])

    def test_a_tally_of_laser_tag_is_there_in_the_next_match(self):
        _, ada, _ = self.seat("lasertag", seconds=5)
        for _ in range(3):
            ada.send("add_bot")
        ada.send("ready")
        while (runners := ada.until("state")["view"]["runners"])[0]["out"]:
            pass
        self.assertEqual(sorted(runner["team"] for runner in runners), [0, 0, 1, 1])
        ada.send("command", command={"x": 0, "y": 0})
        ada.until("over")
        ada.send("ready")
        seat = ada.until("room", phase="playing")["seat"]
        tally = ada.until("state")["view"]["runners"][seat]["tally"]
        self.assertEqual((tally["matches"], tally["shots"]), (1, 1))

    def test_snake_with_a_person_a_bot_process_and_the_daemons_bot(self):
        daemon, ada, code = self.seat("snake", seconds=3)
        bot = Process(self, [*CLI, "bot", "snake", "--server", daemon.address, "--room", code])
        bot.wait_for("Seated")
        ada.send("add_bot")
        ada.send("ready")
        ada.until("state")
        ada.send("input", seq=1, action={"way": "up"})
        while (message := ada.receive())["type"] != "over":
            if message["type"] == "state":
                snakes = message["view"]["snakes"]
        self.assertEqual(len(message["results"]), 3)
        self.assertEqual(snakes[0]["ways"], ["up"])
        self.assertEqual(bot.wait(), 0, bot.output)
