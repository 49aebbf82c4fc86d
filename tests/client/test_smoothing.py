"""Which step is shown, and which things glide."""

import json
from pathlib import Path

from attrs import frozen
from twisted.trial.unittest import SynchronousTestCase

from twistedgames.api import Coordinate, FloatCoordinate
from twistedgames.client.smoothing import Smoother
from twistedgames.client.timeline import Timeline, player_lead, slow_round_trip
from twistedgames.engine.coordinates import coordinates


class VectorTests(SynchronousTestCase):
    def test_time_is_kept_as_in_the_browser(self):
        for case in json.loads((Path(__file__).parents[1] / "vectors/timeline.json").read_bytes()):
            timeline, round_trip = Timeline(case["rate"]), slow_round_trip(case["round_trips"])
            lead = player_lead(round_trip, case["rate"], lossy=case["lossy"])
            for now, kind, step in case["events"]:
                if kind == "state":
                    timeline.heard(newest := step, now, lead)
                else:
                    shown = newest + timeline.ahead_of(newest, now)
                    self.assertAlmostEqual(shown, step, 5, (case["name"], now))


@frozen
class Ship:
    id: str
    x: Coordinate


@frozen
class Sea:
    ships: list[Ship]
    buoys: dict[int, tuple[FloatCoordinate, Coordinate]]


class KeyTests(SynchronousTestCase):
    def halfway(self, before, after):
        return coordinates(Sea).between(before, after, 0.5)

    def test_a_record_is_followed_while_others_come_and_go(self):
        before = Sea([Ship("a", 0), Ship("b", 10), Ship("b", 20)], {})
        after = Sea([Ship("new", 4), Ship("b", 12), Ship("b", 24)], {})
        self.assertEqual([ship.x for ship in self.halfway(before, after).ships], [0, 11, 22])
        after = Sea([Ship("new", 4), *before.ships], {})
        self.assertEqual(self.halfway(before, after), before)

    def test_a_float_is_not_rounded(self):
        before, after = Sea([], {7: (0, 0)}), Sea([], {3: (9.0, 9), 7: (0.25, 3)})
        self.assertEqual(self.halfway(before, after).buoys, {7: (0.125, 2)})

    def test_a_wrong_guess_is_noticed_in_a_world_of_fractions(self):
        smoother, x = Smoother(), ("x",)
        for step in range(3):
            smoother.learn({x: step / 100}, 1)
        self.assertTrue(smoother.differ({x: 0.03}, {x: 0.02}))
        self.assertFalse(smoother.differ({x: 0.0201}, {x: 0.02}))
