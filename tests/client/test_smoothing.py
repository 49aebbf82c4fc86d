"""Which step is shown, and which things glide."""

import json
from pathlib import Path

from attrs import evolve, frozen
from msgspec import convert
from twisted.trial.unittest import SynchronousTestCase

from tests.plain_games import cart
from twistedgames.api import Coordinate, FloatCoordinate
from twistedgames.client.match.prediction import Prediction
from twistedgames.client.match.quality import Quality
from twistedgames.client.match.sent_inputs import SentInputs
from twistedgames.client.match.smoothing import Smoother
from twistedgames.client.match.timeline import Timeline, player_lead, slow_round_trip
from twistedgames.engine.coordinates import coordinates

VECTORS = Path(__file__).parents[1] / "vectors"


@frozen
class Runner:
    id: int
    x: FloatCoordinate
    speed: float


@frozen
class Track:
    runners: list[Runner]


def frames(case):
    """For each frame: the step of its input, where each runner is drawn, and the step seen.

    The first frames of a case expect nothing: this client is still learning how fast things move.
    """

    def predict(view, seat, action):
        def run(runner):
            if runner.id != seat:
                return runner if case["lagging"] else evolve(runner, x=runner.x + runner.speed)
            return evolve(runner, x=runner.x + (action or 0))

        return Track(list(map(run, view.runners)))

    rules = {"steps_per_second": case["rate"], "lag_compensation": case["lagging"]}
    game = evolve(cart, view=Track, predict=predict if case["predicts"] else None, **rules)
    quality, inputs = Quality(), SentInputs()
    prediction = Prediction(game, case["seat"], quality, inputs)
    for now, kind, given, *rest in case["events"]:
        if kind == "round trip":
            quality.timed(given)
        elif kind == "state":
            prediction.confirm(given, convert(rest[0], Track), 0, now, moving=True)
        else:
            stamp = None
            if given is not None:
                inputs.add(given, stamp := prediction.stamp(now))
            places = {str(each.id): round(each.x, 1) for each in prediction.frame(now).runners}
            yield None if rest == [None] else [stamp, places, prediction.seen(now)]


class VectorTests(SynchronousTestCase):
    def test_time_is_kept_as_in_the_browser(self):
        for case in json.loads((VECTORS / "timeline.json").read_bytes()):
            timeline, round_trip = Timeline(case["rate"]), slow_round_trip(case["round_trips"])
            lead = player_lead(round_trip, case["rate"], lossy=case["lossy"])
            for now, kind, step in case["events"]:
                if kind == "state":
                    timeline.heard(newest := step, now, lead)
                else:
                    shown = newest + timeline.ahead_of(newest, now)
                    self.assertAlmostEqual(shown, step, 5, (case["name"], now))

    def test_inputs_are_stamped_and_frames_are_drawn_as_in_the_browser(self):
        for case in json.loads((VECTORS / "prediction.json").read_bytes()):
            expected = [event[3] for event in case["events"] if event[1] == "frame"]
            self.assertEqual(list(frames(case)), expected, case["name"])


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
