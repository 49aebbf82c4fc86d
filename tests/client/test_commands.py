"""Commands, step rates and lag compensation, through the real client on a bad network."""

from itertools import pairwise
from random import Random

from tests import party_games
from tests.client.support import ClientCase
from tests.party_games import BODY, Fire, Run, Shout
from twistedgames.testing import Weather
from twistedgames.wire.replies import Error, State
from twistedgames.wire.requests import Join, Leave, Watch

BAD = Weather(delay=0.05, jitter=0.005, loss=0.05)
AWFUL = Weather(delay=0.05, jitter=0.03, loss=0.2, duplication=0.1, reordering=0.2)


class CommandCase(ClientCase):
    def play(self, game, *names, **more):
        return super().play(game, *names, games=party_games.GAMES, **more)


class ExactlyOnceTests(CommandCase):
    def test_in_turns_each_takes_effect_once_and_in_order_through_drops_and_crashes(self):
        ada, bo = self.play("league", "Ada", "Bo", options={"seconds": 1000}, weather=BAD)
        for n in range(150):
            self.assertTrue(ada.match.command(Shout("note", n)))
            self.world.run(0.04)
            if n % 50 == 20:
                self.world.crash()
                self.world.start()
        self.world.run(10)
        self.assertEqual([note[1] for note in bo.match.view.notes], list(range(150)))
        self.assertFalse(ada.match.commands.waiting)

    def test_in_real_time_each_takes_effect_once_on_either_transport(self):
        for udp in (True, False):
            ada, bo = self.play("range60", "Ada", "Bo", weather=AWFUL, udp=udp)
            self.world.run(2)
            errors = self.heard(ada, Error)
            for n in range(200):
                ada.match.command({"x": n})
                self.world.run(1 / 60 * (n % 3))
                if n == 120:
                    self.world.stop()
                    self.world.start()
            self.world.run(15)
            shots = (bo.match.view.shots, {error.code for error in errors} - {"shutdown"})
            self.assertEqual(shots, (200, set()))

    def test_a_spectator_has_none_until_they_sit_down(self):
        [ada] = self.play("range60", "Ada")
        eve = self.world.client("Eve")
        eve.send(Watch(ada.room.room))
        self.world.run(1)
        self.assertFalse(eve.match.command(Fire(0)))
        eve.send(Join(ada.room.room))
        self.world.run(1)
        self.assertTrue(eve.match.command(Fire(0)))
        self.world.run(1)
        self.assertEqual((ada.match.view.hits, ada.match.names), (1, ["Ada", "Eve"]))
        eve.send(Leave())
        self.world.run(1)
        self.assertEqual((ada.quality.transport, ada.match.names), ("udp", ["Ada", ""]))


class StepRateTests(CommandCase):
    def test_a_state_follows_each_step_up_to_thirty_a_second(self):
        for game, steps, count in (("range20", 40, 40), ("range60", 120, 60)):
            [ada] = self.play(game, "Ada")
            self.world.run(1)
            states, step = self.heard(ada, State), ada.match.step
            self.world.run(2)
            self.assertEqual((ada.match.step - step, len(states)), (steps, count))
            self.assertEqual(ada.quality.loss, 0)


class LagCompensationTests(CommandCase):
    def hits(self, game, beside, seed=0, shots=40):
        """Ada runs too, and aims by what is drawn at a target that keeps turning round."""
        ada, bo = self.play(game, "Ada", "Bo", weather=BAD, seed=seed)
        random, way, turn_at = Random(seed), 1, 0
        for frame in range(120 + 6 * shots):
            if (now := self.world.clock.seconds()) >= turn_at:
                way, turn_at = -way, now + random.uniform(0.2, 0.7)
            bo.match.steer(Run(way))
            ada.match.steer(Run(frame // 40 % 3 - 1))
            drawn = ada.match.frame().places[1]
            if frame >= 120 and frame % 6 == 0:
                ada.match.command(Fire(drawn + random.choice([-beside, beside])))
            self.world.run(1 / 60)
        self.world.run(2)
        self.assertEqual(bo.match.view.shots, shots)
        return bo.match.view.hits

    def test_what_is_drawn_is_hit_and_what_is_beside_it_is_not(self):
        for game in ("range60", "range20"):
            self.assertGreaterEqual(self.hits(game, beside=0), 38, game)
            self.assertLessEqual(self.hits(game, beside=BODY), 2, game)

    def test_ones_own_piece_moves_at_once_and_others_move_smoothly(self):
        ada, bo = self.play("range20", "Ada", "Bo", weather=Weather(delay=0.05))
        bo.match.steer(Run(1))
        frames = []
        for frame in range(120):
            ada.match.steer(Run(int(frame >= 90)))
            self.world.run(1 / 60)
            frames.append(ada.match.frame().places)
        self.assertGreater(frames[92][0], 0)
        moves = {after[1] - before[1] for before, after in pairwise(frames[60:])}
        self.assertLessEqual(moves, {4, 5, 6})
