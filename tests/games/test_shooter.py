from itertools import islice
from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, run, start, stories
from twistedgames.api import Over
from twistedgames.games.shooter import Steer, game


def sky(seats=1, enemies=(), **fields):
    """Rules after the countdown, with these enemies and no others on their way."""
    rules = start(game, seats).rules
    slots = (*enemies, *rules.now.enemies[len(enemies) :])
    rules.now = evolve(rules.now, pause=0, enemies=slots, **fields)
    rules.due = [-1] * len(slots)
    return rules


def flying(rules, seat=0):
    return sorted(filter(None, rules.now.bullets[seat]))


class PlaneTests(SynchronousTestCase):
    def test_they_start_evenly_spread(self):
        self.assertEqual(start(game, 1).view(None).planes, (5000,))
        self.assertEqual(start(game, 4).view(None).planes, (2000, 4000, 6000, 8000))

    def test_they_move_100_a_step_and_stay_in_the_sky(self):
        rules = sky(3)
        actions = {0: Steer(-1_000_000), 1: Steer(5150), 2: Steer(1_000_000)}
        run(rules, 2, actions)
        self.assertEqual(rules.now.planes, (2300, 5150, 7700))
        run(rules, 100, actions)
        self.assertEqual(rules.now.planes, (0, 5150, 10_000))

    def test_they_bank_3_degrees_a_step_up_to_40_and_level_out_at_1(self):
        rules = sky(2, planes=(5000, 5000))
        actions = {0: Steer(3000), 1: Steer(7000)}
        for steps, bank in [(2, 6), (18, 40), (5, 35), (50, 0)]:
            run(rules, steps, actions)
            self.assertEqual(rules.now.banks, (-bank, bank))


class BulletTests(SynchronousTestCase):
    def test_one_leaves_every_15_steps_and_rises_50_a_step(self):
        rules = sky()
        run(rules, 31)
        self.assertEqual(flying(rules), [(5000, 2000), (5000, 2750), (5000, 3500)])

    def test_each_keeps_its_slot_to_the_top_and_leaves_it_empty_for_a_while(self):
        rules = sky()
        heights = []
        for _ in range(181):
            run(rules, 1)
            bullet = rules.now.bullets[0][0]
            heights.append(bullet and bullet[1])
            self.assertLessEqual(len(flying(rules)), 20)
        self.assertEqual(heights, [*range(2000, 10_001, 50), *[None] * 19, 2000])

    def test_anyones_destroys_any_enemy_and_is_spent(self):
        rules = sky(2, [(6700, 2400)])
        run(rules, 10)
        now = rules.now
        self.assertEqual((now.enemies[0], now.kills, now.score), (None, (0, 1), 10))
        self.assertEqual((len(flying(rules, 0)), len(flying(rules, 1))), (1, 0))
        self.assertEqual(now.blasts[0], (1, 6700, 2350))

    def test_one_destroys_only_one(self):
        rules = sky(1, [(5000, 2400), (5000, 2400)])
        run(rules, 10)
        self.assertEqual(rules.now.kills, (1,))

    def test_a_hit_is_any_bullet_within_200(self):
        """The rules look at one volley only. Compare them with looking at every bullet."""
        random = Random(1)
        empty = sky()
        hits = 0
        for _ in range(3000):
            before = empty.now
            run(empty, 1)
            x, y = random.randint(4750, 5250), random.randint(1500, 9950)
            above = (x, y + 10 + 4 * (before.wave - 1))
            after = game.predict(evolve(before, enemies=(above,)), None, None)
            near = any((bx - x) ** 2 + (by - y) ** 2 <= 200**2 for bx, by in flying(empty))
            self.assertEqual(after.enemies, (None,) if near else ((x, y),))
            hits += near
        self.assertGreater(hits, 500)


class EnemyTests(SynchronousTestCase):
    def test_four_a_player_appear_at_the_top_and_fall_10_a_step(self):
        for seats in game.seats:
            match = start(game, seats)
            first = {}
            for _ in islice(stories(match, [None] * seats), 430):
                for slot, enemy in enumerate(match.view(None).enemies):
                    if enemy:
                        first.setdefault(slot, []).append(enemy)
            self.assertEqual(len({path[0] for path in first.values()}), 4 * seats)
            for (x, y), second, *_ in (path for path in first.values() if len(path) > 1):
                self.assertEqual((y, second), (10_000, (x, 9990)))

    def test_a_landing_costs_a_life(self):
        rules = sky(1, [(1000, 15)])
        self.assertEqual(run(rules, 2), ["An enemy lands: 4 lives left"])
        self.assertEqual((rules.now.lives, rules.now.blasts[0]), (4, (1, 1000, 0)))

    def test_it_comes_back_when_shot_or_landed(self):
        rules = sky(1, [(5000, 2100), (1000, 5)])
        run(rules, 1)
        self.assertEqual(rules.now.enemies, (None,) * 4)
        run(rules, 80)
        self.assertEqual([at[1] > 9000 for at in rules.now.enemies if at], [True, True])

    def test_each_wave_is_faster_and_worth_more(self):
        rules = sky(1, [(1000, 9000), (5000, 2400)], clock=899)
        self.assertEqual(run(rules, 1), ["Wave 2 begins, at 0 points"])
        run(rules, 10)
        self.assertEqual((rules.now.enemies[0], rules.now.score), ((1000, 8850), 20))


class EndTests(SynchronousTestCase):
    def test_the_last_life_ends_it_for_the_whole_team(self):
        rules = sky(2, [(1000, 5), (2000, 5)], lives=1, score=70, kills=(3, 4))
        self.assertEqual(
            run(rules, 1),
            [
                "An enemy lands: no lives left",
                "The match ends in wave 1, with 70 points: {0} shot 3, {1} shot 4",
            ],
        )
        self.assertEqual(rules.pending(), Over((1, 1), (70, 70), won=False))

    def test_better_players_last_longer_but_only_some_minutes(self):
        seconds = []
        for player in (None, "easy", "hard"):
            match = start(game, 2)
            finish(match, [player] * 2)
            seconds.append(match.step / 60)
        self.assertTrue(seconds[0] < 60 < seconds[1] < seconds[2] < 7 * 60, seconds)
