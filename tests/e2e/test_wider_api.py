"""A real daemon, its bots' processes and its database, with a game that uses the optional API."""

from tests import party_games
from tests.e2e.harness import Daemon, ProcessCase
from tests.e2e.test_recovery import Player


class WiderApiTests(ProcessCase):
    def test_a_drop_in_match_outlives_a_kill(self):
        flags = ("--game-file", party_games.__file__)
        daemon = Daemon(self, *flags)
        ada, bo = Player(self, daemon, "Ada"), Player(self, daemon, "Bo")
        ada.send("create", game="fair", options={"seconds": 600, "pause": 0, "lots": "a lost vase"})
        code = ada.until("room")["room"]
        ada.send("add_bot", level="chatty")
        ada.send("ready")
        ada.until("answered")
        bo.send("join", room=code)
        bo.send("act", ask=1, action={"coins": 7})
        ada.until("answered")
        ada.send("act", ask=1, action={"coins": 2})
        bo.until("state", step=2)
        bo.send("leave")
        bo.until("rooms")
        ada.send("command", command={"what": "note", "n": 50}, seq=1)
        ada.until("taken")
        daemon.kill()

        again = Daemon(self, *flags, state_dir=daemon.state_dir)
        ada, bo = Player(self, again, "Ada", ada.key), Player(self, again, "Bo", bo.key)
        bo.send("join", room=code)
        self.assertEqual(bo.until("state")["view"]["coins"], {"0": 2, "1": 1, "2": 7})
        ada.send("command", command={"what": "note", "n": 50}, seq=1)
        ada.send("command", command={"what": "quit"}, seq=2)
        while (state := bo.until("state")).get("waiting") is not None:
            pass
        notes = [note[:2] for note in state["view"]["notes"]]
        self.assertEqual((notes.count([0, 50]), notes[0]), (1, [1, 0]))
        story = self.run_cli("history", bo.until("over")["match"], "--server", again.address)[1]
        self.assertRegex(story, r"(?s)Bo gains 7.*Bo goes.*Bo arrives.*Ada calls it a day")
        self.assertNotIn("vase", daemon.output + again.output)
