from random import Random

from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import finish, start
from twistedgames.games.arena import ArenaView, Blob, Heading, bots, game


def heading(bot, own, *others, pellets=()):
    view = ArenaView(dict(enumerate((own, *others))), 60, 1, 2, None, [], 4000, list(pellets))
    return bot(view, 0, Random(0))


class BotTests(SynchronousTestCase):
    def test_they_go_for_the_nearest_pellet_or_else_the_middle(self):
        own, pellets = Blob(500, 2000, 16), [(200, 2000), (500, 2100)]
        self.assertEqual(heading(bots.easy, own, pellets=pellets), Heading(0, 60))
        self.assertEqual(heading(bots.hard, own), Heading(100, 0))

    def test_only_hard_sees_danger_from_afar(self):
        own, big, bait = Blob(500, 500, 16), Blob(700, 500, 100), [(600, 500)]
        self.assertEqual(heading(bots.easy, own, big, pellets=bait), Heading(60, 0))
        self.assertEqual(heading(bots.hard, own, big, pellets=bait), Heading(-100, 0))

    def test_one_that_flees_slides_along_a_wall(self):
        fled = heading(bots.hard, Blob(0, 500, 16), Blob(100, 480, 100))
        self.assertEqual(fled.dy, 100)

    def test_hard_cuts_off_its_prey_and_spares_one_that_is_safe(self):
        own, pellets = Blob(500, 500, 100), [(400, 500)]
        running, safe = Blob(600, 500, 16, 0, 10), Blob(600, 500, 16, safe=True)
        self.assertEqual(heading(bots.hard, own, running, pellets=pellets), Heading(90, 40))
        self.assertEqual(heading(bots.hard, own, safe, pellets=pellets), Heading(-100, 0))

    def test_hard_wins_a_round_in_which_easy_is_eaten(self):
        match = start(game, 4, seconds=30, size=1200, pellets=100)
        told = finish(match, ["easy", "hard"] * 2)
        self.assertIn(match.result.ranks.index(1), (1, 3))
        self.assertTrue([each for each in told if each.endswith(("eats {0}", "eats {2}"))], told)
