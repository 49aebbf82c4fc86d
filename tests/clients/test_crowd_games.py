"""The scenes of the games that people join as they run: the quiz and the arena."""

from tests.clients.driver import WindowCase
from twistedgames.games.quiz import Pick
from twistedgames.wire.requests import Create, Join, Ready, Watch

SHEET = "Is <b>this</b> bold?,yes,no,B\nLast?,yes,no,A"


class QuizTests(WindowCase):
    def asked(self):
        ada, bo = self.duel("quiz", options={"questions": SHEET})
        ada.wait(3)
        return ada, bo

    def test_a_key_or_a_click_answers_and_the_podium_ends_it(self):
        ada, bo = self.asked()
        self.assertIn("0 of 2 answered Is <b>this</b> bold?", ada.text)
        ada.press("2")
        bo.match.act(Pick(0))
        ada.wait(0.3)
        self.assertRegex(ada.text, r"Right! +\+9\d\d")
        ada.wait(12)
        ada.click_pixel(ada.on_stage((600, 400)))
        bo.match.act(Pick(1))
        ada.wait(0.3)
        self.assertIn("Not this time", ada.text)
        ada.wait(5)
        self.assertRegex(ada.text, r"1 9\d\d Ada 2 0 Bo")

    def test_a_presenter_shows_how_to_join_and_sets_the_pace(self):
        ada, bo = self.asked()
        ada.click_pixel(ada.on_stage((720, 560)))
        bo.match.act(Pick(1))
        ada.wait(60)
        self.assertIn(f"Join room {bo.room.room}", ada.text)
        self.assertEqual(bo.match.view.phase, "answer")
        ada.press("space")
        ada.wait(0.3)
        self.assertEqual(bo.match.view.phase, "standings")


class ArenaTests(WindowCase):
    def arrive(self, request):
        bo, ada = self.other("Bo", Create("arena", {"pellets": 50}), Ready()), self.online()
        ada.client.send(request(bo.room.room))
        ada.wait(0.3, 2)
        return ada, bo

    def test_the_keys_and_the_mouse_steer_and_the_later_wins(self):
        ada, _ = self.arrive(Join)

        def going():
            ada.wait(0.4, 2)
            return ada.view.blobs[1].vx, ada.view.blobs[1].vy

        ada.point_at((100, 300))
        self.assertEqual(going(), (-10, 0))
        ada.down("s")
        ada.down("right")
        self.assertEqual(going(), (7, 7))
        ada.up("s")
        ada.up("right")
        self.assertEqual(going(), (0, 0))
        self.assertEqual(ada.colour_at((400, 300)), ada.colour_at((405, 305)))
        self.assertNotEqual(ada.colour_at((400, 300)), ada.colour_at((440, 290)))

    def test_a_spectator_has_the_scores_the_clock_and_the_code(self):
        ada, bo = self.arrive(Watch)
        self.assertRegex(ada.text, rf"Bo 1 Bo \d+ [23]:\d\d Join {bo.room.room}")
        ada.press("space")
        self.assertIn("Bo 1 Bo", ada.text)
