"""The engine, with no server around it."""

from random import Random

from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.plain_games import Say, cards
from tests.toys import DialOptions, Push, dials
from twistedgames.api import Illegal, Over, Rng, who
from twistedgames.catalog import Catalog
from twistedgames.engine import journal
from twistedgames.engine.match import Match, tell
from twistedgames.engine.replay import Diverged, Replay
from twistedgames.games import nimmt, shooter

SEED = b"sixteen bytes..."


def play_a_step(match, random):
    bot = match.game.bots["easy"]
    if match.ticking:
        for seat in range(match.seats):
            if random.random() < 0.2:
                match.hold(seat, bot(match.view(seat), seat, random))
        match.tick()
    elif not match.waiting:
        match.elapse(match.deadline_ms)
    else:
        seat = random.choice(match.waiting)
        match.answer(seat, bot(match.view(seat), seat, random))


class MatchTests(SynchronousTestCase):
    def test_playing_the_inputs_again_gives_the_same_state_in_every_game(self):
        for game in Catalog.installed():
            match, random = Match(game, game.seats[-1], game.options(), SEED), Random(1)
            for _ in range(400):
                if match.result is None:
                    play_a_step(match, random)
            replay = Replay(match.seats, game.options(), SEED, match.step, match.journal)
            again = replay.start(game)
            list(replay.play(again))
            self.assertEqual((again.rules, again.sealed), (match.rules, match.sealed), game.name)

    def test_inputs_that_go_on_after_the_end_do_not_fit(self):
        replay = Replay(1, DialOptions(steps=3), SEED, 4, [])
        self.assertRaises(Diverged, list, replay.play(replay.start(dials)))

    def test_a_sealed_answer_is_not_in_the_rules(self):
        match = Match(nimmt.game, 2, nimmt.game.options(), SEED)
        before = journal.checkpoint(match)
        untouched = Match(nimmt.game, 2, nimmt.game.options(), SEED)
        match.answer(0, nimmt.Choice(card=match.view(0).hand[0]))
        self.assertEqual(match.rules, untouched.rules)
        self.assertNotEqual(journal.checkpoint(match), before)

    def test_an_illegal_action_leaves_no_trace(self):
        match = Match(dials, 1, DialOptions(), SEED)
        self.assertRaises(Illegal, match.hold, 0, Push(-10))
        self.assertEqual((match.held, match.journal), ({}, []))

    def test_forfeits_rank_last_with_the_first_to_go_lowest(self):
        match = Match(dials, 4, DialOptions(steps=1), SEED)
        for seat, by in enumerate([9, 8, 1, 1]):
            match.hold(seat, Push(by))
        match.forfeit(0)
        match.forfeit(1)
        match.tick()
        self.assertEqual(match.result, Over((4, 3, 1, 1), (9, 8, 1, 1)))

    def nimmt_with_heads(self, *heads, game=nimmt.game):
        match = Match(game, len(heads), game.options(), SEED)
        match.rules.heads = list(heads)
        return match

    def test_an_early_end_ranks_by_the_scores_so_far_in_the_games_direction(self):
        match = self.nimmt_with_heads(0, 15, 3, 3)
        match.forfeit(0)
        match.end_early()
        self.assertEqual(match.result, Over((4, 3, 1, 1), (0, 15, 3, 3)))

    def test_a_forfeit_that_leaves_too_few_ranks_the_rest_by_their_scores(self):
        game = evolve(nimmt.game, seats=range(3, 5), lowest_wins=False)
        match = self.nimmt_with_heads(20, 3, 15, game=game)
        match.forfeit(0)
        self.assertEqual(match.result.ranks, (3, 2, 1))

    def test_an_early_end_is_a_tie_without_scores_and_is_recovered(self):
        match = Match(dials, 2, DialOptions(), SEED)
        match.hold(0, Push(5))
        match.tick()
        match.end_early()
        again = list(
            journal.resuming(dials, 2, DialOptions(), SEED, [journal.write_page(match, 1, [])])
        )[-1]
        self.assertEqual([match.result, again.result], [Over((1, 1), (0, 0))] * 2)

    def test_a_team_that_ends_early_has_lost_together(self):
        game = evolve(shooter.game, scores=lambda view: (1, 2, 3))
        match = Match(game, 3, game.options(), SEED)
        match.forfeit(2)
        match.end_early()
        self.assertEqual(match.result, Over((1, 1, 3), (1, 2, 3), won=False))

    def test_a_name_that_looks_like_a_mark_stays_a_name(self):
        self.assertEqual(tell(f"{who(0)} beats {who(1)} {{7}}", ["{1}", "Bo"]), "{1} beats Bo {7}")

    def test_a_mark_that_a_player_typed_names_nobody_even_after_a_recovery(self):
        match, recovered = (Match(cards, 2, cards.options(), SEED) for _ in range(2))
        self.assertEqual(match.command(1, Say("hello")), ["{1} says hello"])
        [line] = match.command(1, Say("{0} {1}"))
        self.assertEqual(tell(line, ["Ada", "Bo"]), "Bo says {0} {1}")
        journal.restore(recovered, journal.checkpoint(match))
        [line] = recovered.command(0, Say("again"))
        self.assertEqual(tell(line, ["Ada", "Bo"]), "Ada says again, after {0} {1}")
        self.assertEqual(who(1), "{1}")


class RngTests(SynchronousTestCase):
    def test_its_sequence_is_pinned(self):
        rng, cards = Rng(SEED), list(range(8))
        rng.shuffle(cards)
        self.assertEqual((cards, rng.between(1, 1000)), ([7, 5, 6, 1, 4, 3, 2, 0], 595))

    def test_every_order_comes_about_equally_often(self):
        rng, seen = Rng(SEED), []
        for _ in range(6000):
            rng.shuffle(cards := [1, 2, 3])
            seen.append(tuple(cards))
        self.assertEqual([round(seen.count(order), -3) for order in set(seen)], [1000] * 6)
        self.assertLess(max(map(seen.count, set(seen))), 1100)
