"""The examples' scenes under a player's hands, in the pygame client."""

from tests.clients.driver import WindowCase
from timed_chess.rules import Move

OFFER, RESIGN = (690, 394), (690, 446)
PAWN_RACE = "a2a3 h7h5", "a3a4 h5h4", "a4a5 h4h3", "a5a6 h3g2", "a6b7 g2h1"


class ChessTests(WindowCase):
    def click(self, player, *points):
        for point in points:
            player.click_pixel(player.on_stage(point))
        player.wait(0.3)

    def test_black_clicks_on_a_board_that_is_turned_round_and_promotes_to_a_knight(self):
        ada, bo = self.duel("chess", seat=1)
        for white, black in (turn.split() for turn in PAWN_RACE):
            bo.match.act(Move(white))
            ada.wait(0.3)
            squares = black[:2], black[2:]
            self.click(
                ada, *((55 + 70 * "hgfedcba".index(f), 70 * int(r) - 15) for f, r in squares)
            )
        self.click(ada, (430, 300))
        self.assertEqual(bo.match.view.last, "g2h1n")

    def test_an_offer_takes_one_click_and_resigning_takes_two(self):
        ada, bo = self.duel("chess", seat=1)
        self.click(ada, OFFER, RESIGN)
        self.assertEqual((bo.match.view.offer, bo.match.view.ending), (1, None))
        self.click(ada, RESIGN)
        self.assertEqual((bo.match.view.ending, bo.match.view.winner), ("resignation", 0))


class LaserTagTests(WindowCase):
    def test_keys_run_out_of_cover_and_a_click_hits(self):
        ada, bo = self.duel("lasertag")
        ada.wait(3, 6)
        ada.down("w")
        bo.match.steer({"dx": 0, "dy": -1})
        ada.wait(2, 6)
        ada.up("w")
        self.assertEqual([runner.at for runner in bo.match.view.runners], [(50, 16), (750, 16)])
        ada.click_pixel(ada.on_stage((750, 16)))
        ada.wait(0.3, 3)
        self.assertEqual([runner.shields for runner in bo.match.view.runners], [3, 2])
        self.assertIn("100% on target", ada.text)
