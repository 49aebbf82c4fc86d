from itertools import pairwise

from tests.client.support import ClientCase
from tests.toys import Push, dials
from twistedgames.games.steering import Steer
from twistedgames.testing import Weather

FAR = Weather(delay=0.075)


class PredictionTests(ClientCase):
    def frames(self, client, count, rate=60):
        drawn = []
        for _ in range(count):
            self.world.run(1 / rate)
            drawn.append(client.match.frame())
        return drawn

    def test_own_movement_shows_on_the_next_frame_in_every_real_time_game(self):
        own = {
            "pong": lambda view: view.paddles[0],
            "bricks": lambda view: view.paddles[0],
            "shooter": lambda view: view.planes[0],
        }
        for game, position in own.items():
            ada, *_ = self.play(game, *["Ada", "Bo"][: 1 + (game == "pong")], weather=FAR)
            before = position(self.frames(ada, 30)[-1])
            ada.match.steer(Steer(0))
            self.assertLess(position(self.frames(ada, 1)[0]), before, game)
            self.assertEqual(position(ada.match.view), before)

    def test_the_server_plays_each_input_at_the_step_that_was_predicted(self):
        for udp in (True, False):
            ada, _ = self.play("pong", "Ada", "Bo", weather=FAR, udp=udp)
            self.world.run(1)
            believed, confirmed = {}, {}
            for frame in range(120):
                ada.match.steer(Steer(800 * (frame // 7 % 2)))
                step, view = ada.match.predicted()
                believed[step] = view.paddles[0]
                confirmed[ada.match.step] = ada.match.view.paddles[0]
                self.world.run(1 / 60)
            both = believed.keys() & confirmed.keys()
            self.assertGreater(len(both), 40)
            self.assertEqual([believed[step] for step in both], [confirmed[step] for step in both])

    def test_the_ball_moves_evenly_on_a_fast_screen_despite_loss(self):
        weather = Weather(delay=0.065, jitter=0.02, loss=0.1)
        ada, _ = self.play("pong", "Ada", "Bo", weather=weather)
        self.frames(ada, 190)
        heights = [view.ball[1] for view in self.frames(ada, 40, rate=120)]
        self.assertLessEqual({after - before for before, after in pairwise(heights)}, {1, 2, 3})

    def test_a_surprise_is_glided_away_and_counted(self):
        ada, bo = self.play("pong", "Ada", "Bo", weather=FAR)
        bo.match.steer(Steer(600))
        self.frames(ada, 80)
        bo.match.steer(Steer(100))
        corrections = ada.quality.corrections
        paddle = [view.paddles[1] for view in self.frames(ada, 90)]
        self.assertLess(max(before - after for before, after in pairwise(paddle)), 35)
        self.assertEqual(paddle[-1], 100)
        self.assertGreater(ada.quality.corrections, corrections)

    def test_a_served_ball_does_not_slide_to_the_centre(self):
        ada, _ = self.play("pong", "Ada", "Bo", weather=FAR)
        served = [view for view in self.frames(ada, 330) if any(view.score) and view.pause]
        self.assertEqual({view.ball for view in served}, {(400, 300)})

    def test_an_action_may_be_plain_data(self):
        [ada] = self.play("bricks", "Ada", weather=FAR)
        ada.match.steer({"target": 100})
        self.assertEqual(self.frames(ada, 60)[-1].paddles, (100,))
        self.assertRaises(ValueError, ada.match.steer, {"target": "left"})

    def test_a_paused_match_stands_still(self):
        ada, bo = self.play("pong", "Ada", "Bo", weather=FAR)
        self.frames(ada, 200)
        bo.stop()
        self.world.run(0.5)
        self.assertEqual(set(self.frames(ada, 30)), {ada.match.view})

    def test_a_game_without_predict_still_moves_on_every_frame(self):
        [ada] = self.play("dials", "Ada", games=[dials])
        ada.match.steer(Push(20))
        dial = [view.positions[0] for view in self.frames(ada, 60)[30:]]
        self.assertTrue(all(10 < after - before < 30 for before, after in pairwise(dial)), dial)
