"""Laser tag at a round trip of 100 ms with 5% loss, against a target that keeps turning round."""

import unittest

from benchmarks.aim import AIMS, measure, weather_of

CENTRE, ANYWHERE, BESIDE = AIMS
SHOTS = 40


class AimTests(unittest.TestCase):
    def test_each_click_on_the_drawn_target_fires_once_and_hits(self):
        for aim in (CENTRE, ANYWHERE):
            found = measure(weather_of(), aim, SHOTS)
            self.assertEqual(found.fired_once, SHOTS)
            self.assertGreaterEqual(found.hits, 0.95 * SHOTS)

    def test_a_shot_beside_it_misses(self):
        self.assertLessEqual(measure(weather_of(), BESIDE, SHOTS).hits, 0.05 * SHOTS)

    def test_most_would_miss_if_they_were_judged_by_the_present(self):
        self.assertLess(measure(weather_of(), CENTRE, SHOTS, compensated=False).hits, SHOTS / 2)
