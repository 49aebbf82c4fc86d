"""Teams, latecomers, timed asks and secret options, and the replays of such matches."""

import pygame

from tests import party_games
from tests.clients.driver import WindowCase
from twistedgames import replay_file
from twistedgames.games import quiz
from twistedgames.wire.replies import ReplayFile
from twistedgames.wire.requests import AskReplay, ChooseTeam, Create, Join, Leave, Ready
from twistedgames_clients.playback import Playback

QUESTIONS = "Question;A;B;Answer\r\nCafé or tea?;Café;Tea;A\r\n"


class PartyTests(WindowCase):
    games = party_games.GAMES

    def test_teams_are_chosen_and_win_together(self):
        ada = self.host("league")
        bo = self.other("Bo", Join(ada.client.room.room), ChooseTeam(0), Ready())
        ada.click("Team 2")
        self.assertRegex(
            ada.text, r"Join Team 1 \(1\) Team 2 \(1\).* Bo Team 1.* Ada you, host, Team 2"
        )
        ada.click("ready")
        ada.client.match.act({"coins": 3})
        ada.wait(4)
        self.assertRegex(ada.text, "Team 1, thinking Bo.*Team 2 Ada.*Time left 6 s")
        bo.match.act({"coins": 0})
        bo.match.command({"what": "quit"})
        ada.until(lambda: ada.screen == "ResultsScreen", pace=1)
        self.assertRegex(ada.text, "Your team wins!.*Team 2 Ada.*Team 1 Bo")

    def test_a_running_match_is_joined_from_the_lobby_or_by_a_spectator(self):
        bo = self.other("Bo", Create("fair"), Ready())
        ada = self.online()
        ada.click(f"Join {bo.room.room}")
        self.assertEqual((ada.screen, ada.client.match.seat), ("PlayScreen", 1))
        self.other("Cy", Join(bo.room.room))
        ada.press("escape")
        self.assertIn("Your seat is freed", ada.text)
        ada.click("Leave")
        ada.click(f"Watch {bo.room.room}")
        self.assertRegex(ada.text, r"B +thinking Bo C +thinking Cy Time left")
        ada.click("sit")
        self.assertEqual((ada.screen, ada.client.match.seat), ("PlayScreen", 1))

    def recording(self, client):
        heard = []
        client.subscribe(heard.append)
        client.send(AskReplay(client.match.over.match))
        self.world.run(1)
        [part] = [event for event in heard if isinstance(event, ReplayFile)]
        return replay_file.parse(part.data, self.world.catalog)

    def test_a_replay_keeps_the_times_of_arrivals_and_ends_by_a_command(self):
        bo = self.other("Bo", Create("loose"), Ready())
        self.world.run(2)
        cy = self.other("Cy", Join(bo.room.room))
        self.world.run(4)
        cy.send(Leave())
        self.world.run(5)
        bo.match.command({"what": "quit"})
        self.world.run(1)
        playback, seen = Playback(self.recording(bo)), []
        # Its ten seconds are shown in five.
        for seconds in (0.5, 1, 2):
            list(playback.run(seconds))
            seen.append((playback.names, round(playback.seconds_left)))
        self.assertEqual(seen, [(["Bo"], 9), (["Bo", "Cy"], 7), (["Bo", ""], 3)])
        self.assertEqual(playback.told, ["Bo arrives", "Cy arrives", "Cy goes"])
        playback.seek(playback.steps)
        self.assertEqual((playback.ended, playback.told[-1]), (True, "Bo calls it a day"))

    def test_a_replay_goes_at_the_games_rate_whatever_its_commands(self):
        bo, views = self.other("Bo", Create("range20"), Ready()), {}
        for _ in range(30):
            self.world.run(0.7)
            views[bo.match.step] = bo.match.view.shots
            bo.match.command({"x": 0})
        self.world.run(105)
        playback = Playback(self.recording(bo))
        list(playback.run(10))
        self.assertEqual(playback.step, 200)
        for step, shots in reversed(views.items()):
            playback.seek(step)
            self.assertEqual((playback.step, playback.view.shots), (step, shots))


class SecretTests(WindowCase):
    games = (quiz.game,)

    def file(self, data):
        path = self.folder / "my questions.csv"
        path.write_bytes(data)
        return str(path)

    def test_a_dropped_file_is_used_and_a_bad_one_changes_nothing(self):
        ada = self.host("quiz")
        ada.post(pygame.DROPFILE, file=self.file(QUESTIONS.encode("utf-8-sig")))
        ada.wait()
        self.assertIn("In use: your own text, of 44 characters", ada.text)
        for data, cause in (
            (QUESTIONS.replace(";A\r", ";Z\r").encode(), 'Line 2: the right answer, "Z", is none'),
            (QUESTIONS.encode("cp1252"), "Line 2: it is not UTF-8"),
            (b'"\n' * 20_000, "too long"),
            (b"", "no text"),
        ):
            ada.post(pygame.DROPFILE, file=self.file(data))
            ada.wait()
            self.assertRegex(ada.text, f"Still in use: your own text, of 44 .*{cause}")
        ada.click("Use the game's")
        self.assertEqual(ada.client.room.secrets, {})

    def test_done_loads_a_path_that_was_only_typed(self):
        ada = self.host("quiz")
        ada.click(next(each.title for each in ada.client.games["quiz"].options if each.secret))
        ada.type(self.file(QUESTIONS.encode()) + "x")
        ada.click("Done")
        self.assertIn("There is no file at", ada.text)
        ada.click("path")
        ada.press("end", "backspace")
        ada.click("Done")
        self.assertEqual((ada.screen, ada.client.room.secrets), ("RoomScreen", {"questions": 44}))

    def test_a_typed_path_goes_into_a_new_room(self):
        ada = self.online()
        ada.click("Create room")
        ada.click(next(each.title for each in ada.client.games["quiz"].options if each.secret))
        ada.type("nowhere.csv")
        ada.press("return")
        self.assertIn("There is no file at", ada.text)
        ada.press("u", mod=pygame.KMOD_CTRL)
        ada.type(f' "{self.file(QUESTIONS.encode())}" ')
        ada.press("return", "escape")
        ada.click("Create")
        self.assertEqual(ada.client.room.secrets, {"questions": 44})
