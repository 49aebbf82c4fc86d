"""Faults that the simulation found, each cut down to its cause."""

from tests.support import ServerCase


class RecoveryTests(ServerCase):
    def test_a_match_whose_last_page_holds_a_move_comes_back(self):
        ada, _ = self.match("tictactoe", "Ada", "Bo")
        ada.act(row=1, col=1)
        self.world.crash()
        self.world.start()
        self.assertEqual(self.player("Ada", key=ada.key).state["view"]["board"][1][1], 0)
