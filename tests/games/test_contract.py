"""What the engine and the clients count on, in every game."""

from itertools import islice, pairwise
from random import Random

import msgspec
from attrs import astuple, evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.games.playing import GAMES, finish, start, stories
from twistedgames.api import Over
from twistedgames.catalog import Catalog
from twistedgames.games import bricks, pong, shooter
from twistedgames.games.steering import Steer


def packed_size(view):
    return len(msgspec.msgpack.encode(astuple(view)))


class PlainDataTests(SynchronousTestCase):
    def assert_round_trips(self, value, kind):
        for codec in (msgspec.json, msgspec.msgpack):
            self.assertEqual(codec.decode(codec.encode(value), type=kind), value)

    def test_all_are_installed_with_an_easy_and_a_hard_bot(self):
        catalog = Catalog.installed()
        for game in GAMES:
            self.assertIs(catalog.find(game.name), game)
            self.assertEqual(list(game.bots), ["easy", "hard"])

    def test_rules_views_options_and_actions_round_trip(self):
        for game in GAMES:
            match = start(game, game.seats[-1])
            every = 199 if match.ticking else 1
            for _ in stories(match, ["easy"] * match.seats):
                if match.step % every == 0 or match.result:
                    self.assert_round_trips(match.rules, type(match.rules))
                    self.assert_round_trips(match.view(0), game.view)
            self.assert_round_trips(game.options(), game.options)
            actions = [entry.action for entry in match.journal if entry.action is not None]
            self.assert_round_trips(actions[-1], game.action)
            scores = game.scores(match.view(None))
            self.assertEqual(Over.by_score(scores).scores, match.result.scores)

    def test_a_match_goes_on_from_a_checkpoint_as_it_would_have(self):
        for game in GAMES:
            whole, restored = start(game), start(game)
            players = ["easy"] * whole.seats
            for match in (whole, restored):
                list(islice(stories(match, players), 500 if match.ticking else 3))
            checkpoint = msgspec.msgpack.encode(restored.rules)
            restored.rules = msgspec.msgpack.decode(checkpoint, type=type(whole.rules))
            self.assertEqual(finish(restored, players), finish(whole, players))
            self.assertEqual(restored.rules, whole.rules)


class SteerTests(SynchronousTestCase):
    def test_a_fraction_is_accepted_and_dropped(self):
        match = start(pong.game)
        match.hold(0, msgspec.json.decode(b'{"target": 402.5}', type=Steer))
        match.tick()
        self.assertEqual(msgspec.json.encode(match.view(0).paddles), b"[402,400]")

    def test_wild_numbers_are_refused(self):
        for target in (1_000_001, -1_000_001, 1e300, float("nan"), float("inf"), "5", None, True):
            data = msgspec.msgpack.encode({"target": target})
            self.assertRaises(msgspec.ValidationError, msgspec.msgpack.decode, data, type=Steer)


class PredictTests(SynchronousTestCase):
    def check(self, game, seats, surprise, steps=5000):
        """`surprise(guess, real)` is the guess with what only the rules can know filled in."""
        match = start(game, seats)
        before, exact = match.view(None), 0
        for _ in islice(stories(match, ["hard"] * seats), steps):
            real = match.view(None)
            seat = match.step % seats
            known = [*real.targets]
            known[seat] = before.targets[seat]
            guess = game.predict(evolve(before, targets=tuple(known)), seat, match.held[seat])
            if guess == real:
                exact += 1
            else:
                self.assertEqual(surprise(guess, real), real)
            before = real
        self.assertGreater(exact, 0.75 * match.step)

    def test_pong_is_exact_but_for_points(self):
        self.check(pong.game, 2, lambda guess, real: real if real.score != guess.score else guess)

    def test_bricks_is_exact_but_for_the_score_and_lost_lives(self):
        def surprise(guess, real):
            return real if real.lives != guess.lives else evolve(guess, score=real.score)

        self.check(bricks.game, 1, surprise)

    def test_the_shooter_is_exact_but_for_the_score_and_new_enemies(self):
        def surprise(guess, real):
            enemies = tuple(
                new if new and new[1] == 10_000 else old
                for old, new in zip(guess.enemies, real.enemies, strict=True)
            )
            tally = {"score": real.score, "kills": real.kills, "lives": real.lives}
            return evolve(guess, enemies=enemies, **tally)

        self.check(shooter.game, 4, surprise)

    def test_a_spectator_sees_everyone_keep_moving_through_the_serve(self):
        match = start(pong.game)
        match.hold(0, Steer(0))
        match.hold(1, Steer(800))
        match.tick()
        guess = match.view(None)
        for _ in range(220):
            guess = pong.game.predict(guess, None, None)
            match.tick()
        self.assertEqual(guess, match.view(None))
        self.assertEqual(guess.paddles, (50, 750))
        self.assertNotEqual(guess.ball, (400, 300))

    def test_nothing_moves_after_the_end(self):
        for game in (pong.game, bricks.game, shooter.game):
            match = start(game)
            finish(match, [None] * match.seats)
            self.assertEqual(game.predict(match.view(None), None, None), match.view(None))


class SizeTests(SynchronousTestCase):
    def test_pong_takes_at_most_38_bytes(self):
        match = start(pong.game)
        worst = evolve(match.view(None), ball=(700, 500), sub_x=59, sub_y=59, score=(99, 98))
        self.assertEqual(packed_size(evolve(worst, velocity=(-9000, -9000), hits=127)), 38)
        sizes = [packed_size(match.view(None)) for _ in stories(match, ["hard", "easy"])]
        self.assertLessEqual(max(sizes), 38)

    def test_a_shooter_of_four_takes_under_1000_bytes(self):
        match = start(shooter.game, 4)
        steps = islice(stories(match, ["hard"] * 4), 0, 4000, 7)
        self.assertLess(max(packed_size(match.view(None)) for _ in steps), 1000)


class RealTimeBotTests(SynchronousTestCase):
    def test_bots_do_not_shake(self):
        """None turns round three times within a fifth of a second."""
        for game in (pong.game, bricks.game, shooter.game):
            for level in game.bots:
                match = start(game, game.seats[-1])
                steps = islice(stories(match, [level] * match.seats), 4000)
                views = [match.view(None) for _ in steps]
                field = "planes" if game is shooter.game else "paddles"
                for path in zip(*(getattr(view, field) for view in views), strict=True):
                    moves = [(at, b > a) for at, (a, b) in enumerate(pairwise(path)) if a != b]
                    turns = [at for (_, was), (at, now) in pairwise(moves) if was != now]
                    spans = [last - first for first, last in zip(turns, turns[2:], strict=False)]
                    self.assertGreater(min(spans), 12, (game.name, level))

    def test_bots_answer_the_final_view_too(self):
        for game in (pong.game, bricks.game, shooter.game):
            match = start(game)
            finish(match, [None] * match.seats)
            for bot in game.bots.values():
                self.assertIsInstance(bot(match.view(0), 0, Random(0)), Steer)
