from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.games import golden
from twistedgames.games import shooter


class GoldenTests(SynchronousTestCase):
    def test_every_game_plays_its_recorded_match_as_it_did(self):
        for game in golden.GAMES:
            recorded = golden.load(game)
            self.assertEqual(
                golden.digest(game, recorded.replay()),
                recorded.digest,
                f"{game.name} has changed: raise its version, and see tests/games/golden.py",
            )

    def test_one_input_a_step_late_changes_the_digest(self):
        recorded = golden.load(shooter.game)
        first, second, *rest = recorded.entries
        late = type(second)(second.step + 1, second.seat, second.action)
        replay = evolve(recorded.replay(), entries=[first, late, *rest], steps=rest[-1].step)
        on_time = evolve(recorded.replay(), steps=rest[-1].step)
        self.assertNotEqual(
            golden.digest(shooter.game, replay), golden.digest(shooter.game, on_time)
        )
