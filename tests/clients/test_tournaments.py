from tests.clients.driver import WindowCase
from twistedgames.games import tictactoe
from twistedgames.wire.requests import Create, Join, Ready, Start


def play(world, winner, loser):
    for client in (winner, loser):
        client.send(Ready())
    world.run()
    first = winner.room.seat == 0
    moves = {winner: [(0, 0), (0, 1), (0, 2)], loser: [(1, 0), (1, 1), (2, 2)]}
    for turn in range(5 if first else 6):
        client = (winner, loser)[(turn + (not first)) % 2]
        row, col = moves[client].pop(0)
        client.match.act({"row": row, "col": col})
        world.run()


class TournamentTests(WindowCase):
    games = (tictactoe.game,)

    def test_an_entrant_from_the_lobby_to_the_records(self):
        organiser = self.other("Org", Create("tictactoe", tournament="knockout"))
        code, ada = organiser.tournament.code, self.online()
        ada.click(f"Enter {code}")
        self.assertIn("You are in", ada.text)
        bo, cy = (self.other(name, Join(code)) for name in ("Bo", "Cy"))
        organiser.send(Start())
        self.assertIn("YOU PLAY NEXT: FINAL Winner of match 2 After match 2: Bo v Cy.", ada.text)
        ada.click("Watch 2")
        self.assertIn("After match 2: Bo v Cy.", ada.text)
        play(self.world, cy, bo)
        self.assertRegex(ada.text, r"Cy Now: be ready within \d+ s")
        ada.click("Tournament")
        self.assertRegex(ada.text, "Semi-finals Final.*Bo.*Cy")
        ada.click("Back")
        ada.click("Leave")
        ada.click("Leave")
        ada.click("Go to your match")
        play(self.world, ada.client, cy)
        ada.until(lambda: ada.screen == "ResultsScreen", pace=1)
        ada.click("Back to the tournament")
        self.assertRegex(ada.text, "You have won!.*THE BEST 1 Ada 2 Cy 3 Bo")
        ada.press("escape")
        ada.click("Leave")
        ada.click("Records")
        ada.click("Tournaments")
        ada.click("Tournament 1")
        self.assertRegex(ada.text, "Won by Ada.*Semi-finals Final.*Bo.*Cy")

    def test_a_winner_who_is_called_on_at_once_still_learns_the_result(self):
        organiser = self.other("Org", Create("tictactoe", tournament="knockout"))
        bo, cy = (self.other(name, Join(organiser.tournament.code)) for name in ("Bo", "Cy"))
        ada = self.online("--room", organiser.tournament.code)
        organiser.send(Start())
        ada.wait()
        play(self.world, ada.client, cy)
        ada.wait(20)
        self.assertEqual(ada.client.room.room, bo.room.room)
        self.assertRegex(ada.text, r"You came 1st in your last match. Your rating is \d+ \(\+")

    def test_a_call_in_mid_sentence_presses_no_button(self):
        organiser = self.other("Org", Create("tictactoe", tournament="knockout"))
        code, ada = organiser.tournament.code, self.online()
        ada.click(f"Enter {code}")
        bo, cy = (self.other(name, Join(code)) for name in ("Bo", "Cy"))
        organiser.send(Start())
        ada.click("Watch 2")
        ada.click("chat")
        ada.type("good")
        play(self.world, cy, bo)
        ada.wait()
        ada.press("space")
        self.assertEqual([seat.ready for seat in ada.client.room.seats], [False, False])

    def test_the_organisers_jobs(self):
        ada = self.online()
        ada.click("Tournament")
        ada.click("Format +")
        ada.click("Create")
        code = ada.client.tournament.code
        bo, *_ = (self.other(name, Join(code)) for name in ("Bo", "Cy", "Di", "Ed"))
        ada.click("Withdraw Ed")
        ada.click("Withdraw")
        ada.click("Start")
        ada.click("Matches")
        for name in ("match 1", "Set the result", "Pick Di", "Save"):
            ada.click(name)
        standings = [(each.name, each.points) for each in bo.tournament.standings]
        self.assertEqual(standings, [("Di", 2), ("Bo", 0), ("Cy", 0)])
        for name in ("Play it again", "Replay", "Close", "Table"):
            ada.click(name)
        self.assertEqual([each.points for each in bo.tournament.standings], [0, 0, 0])
        ada.click("Call it off")
        ada.click("Yes, call it off")
        self.assertEqual((ada.screen, bo.tournament), ("LobbyScreen", None))

    def test_every_name_in_a_large_bracket_can_be_scrolled_to(self):
        ada = self.online()
        ada.client.send(Create("tictactoe", tournament="knockout"))
        ada.wait()
        names = {f"P{number:02}" for number in range(20)}
        for name in sorted(names):
            self.other(name, Join(ada.client.tournament.code))
        ada.wait(2)
        ada.click("Start")
        ada.wait(2)
        seen = set()
        for _ in range(3):
            seen |= set(ada.text.split("TOURNAMENT")[0].split())
            ada.press("page down")
        self.assertLessEqual(names, seen)
        self.assertNotIn("Final", ada.text)
        ada.click("round +")
        self.assertIn("Final", ada.text)

    def test_watch_follows_a_tournament_from_match_to_match(self):
        organiser = self.other("Org", Create("tictactoe", tournament="knockout"))
        code = organiser.tournament.code
        bo, cy, di = (self.other(name, Join(code)) for name in ("Bo", "Cy", "Di"))
        organiser.send(Start())
        ada = self.online("--watch", "--room", code)
        for winner, loser in ((cy, di), (bo, cy)):
            for client in (winner, loser):
                client.send(Ready())
            ada.until(lambda: ada.screen == "PlayScreen" and not ada.client.match.over, pace=2)
            self.assertEqual(ada.client.room.room, loser.room.room)
            play(self.world, winner, loser)
