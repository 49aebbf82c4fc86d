import itertools
import random
import sys

from attrs import define, evolve
from twisted.trial.unittest import SynchronousTestCase

from tests import party_games
from tests.testing import broken_games as toys
from tests.testing.broken_games import Move, Race, Sight, Sprint, after_step, noting, with_rules
from twistedgames.api import Ask, Illegal, Over, Rng, who
from twistedgames.catalog import Catalog
from twistedgames.games import nimmt
from twistedgames.testing import CheckFailed, check_game
from twistedgames.testing.conformance import playout, replays, survey
from twistedgames.testing.conformance.failure import Check
from twistedgames.testing.conformance.survey import Survey


class Timer:
    """Time passes only when a game says so."""

    def __init__(self):
        self.now = 0

    def __call__(self):
        return self.now

    def spend(self, seconds):
        self.now += seconds


def bot(choose, level="easy"):
    return {**toys.sound.bots, level: lambda view, seat, chance: choose(view)}


class CheckCase(SynchronousTestCase):
    def setUp(self):
        self.timer = Timer()

    def assertFails(self, game, check, *sayings):
        with self.assertRaises(CheckFailed) as caught:
            Survey(game, timer=self.timer).run(seeds=range(8))
        failure = caught.exception
        self.assertIs(failure.check, check, str(failure))
        for saying in sayings:
            self.assertIn(saying, " ".join(str(failure).split()))
        return failure


class FreshProcessTests(CheckCase):
    def test_a_sound_game_passes(self):
        self.assertIsNone(check_game(toys.sound, matches=4))

    def test_the_order_of_a_set_is_found_out(self):
        self.assertFails(toys.depends_on_set_order, Check.REPLAYS, "fresh process", "sorted(")

    def test_a_game_that_no_module_names_is_explained(self):
        self.assertFails(evolve(toys.sound), Check.REPLAYS, "top level")

    def test_the_built_in_games_pass(self):
        self.patch(replays, "HASH_SEEDS", ["1"])
        self.patch(survey, "BOT_SECONDS", 0.1)
        self.patch(playout, "DROP_IN_SHARE", 1 / 90)
        games = list(Catalog.installed())
        self.assertGreaterEqual(len(games), 6)
        for game in games:
            checked = Survey(game)
            checked.run([min(game.seats[-1], 10)], range(2))
            self.assertEqual(checked.predictions.judged > 200, game.predict is not None)


class OptionalApiTests(CheckCase):
    def setUp(self):
        super().setUp()
        self.patch(replays, "replay_afresh", lambda *_: [])

    def changed(self, game=party_games.fair, **methods):
        rules = define(type("Changed", (party_games.Fair,), methods))
        return evolve(game, start=lambda seats, options, rng: rules(options))

    def test_each_feature_that_a_game_uses_is_tried(self):
        tried = {"commands", "refused commands", "timeouts", "departures", "profiles"}
        for game in (party_games.fair, party_games.league, party_games.loose):
            checked = Survey(game, timer=self.timer)
            checked.run([3], range(24))
            self.assertEqual(set(checked.counts), tried | ({"arrivals"} if game.drop_in else set()))

    def test_a_drop_in_match_may_be_left_running(self):
        self.patch(playout, "MAX_SECONDS", 120)
        checked = Survey(party_games.range20, timer=self.timer)
        checked.run([2], range(2))
        self.assertEqual(checked.unfinished, 2)
        self.assertLessEqual({"arrivals", "departures"}, set(checked.counts))

    def test_a_command_that_changes_something_before_it_is_refused(self):
        def on_command(rules, seat, command, ms):
            rules.cap += 1
            raise Illegal("No.")

        game = evolve(
            self.changed(on_command=on_command), bots={"easy": party_games.fair.bots["easy"]}
        )
        self.assertFails(game, Check.PURE, "before it refused", "rules.cap")

    def test_rules_that_forget_those_who_are_too_slow_or_have_left(self):
        def step(rules, actions):
            [actions[seat] for seat in rules.purses if not rules.pausing]
            return party_games.Fair.step(rules, actions)

        self.assertFails(self.changed(step=step), Check.API, "KeyError", "too slow")

    def test_a_bot_that_never_gets_to_its_action(self):
        for level in ("easy", "hard"):
            bots = {**party_games.fair.bots, level: lambda *_: party_games.Shout("note")}
            untimed = self.changed(pending=lambda rules: Ask(tuple(rules.purses)))
            self.assertFails(evolve(untimed, bots=bots), Check.BOTS, "over 16 commands")

    def test_in_timed_asks_it_need_not(self):
        game = evolve(party_games.fair, bots={"easy": lambda *_: party_games.Shout("note")})
        checked = Survey(game, timer=self.timer)
        checked.run([1], range(1))
        self.assertEqual(checked.counts["timeouts"], 3)

    def test_predicting_others_spoils_lag_compensation(self):
        def predict(view, seat, action):
            return party_games.run_on(view, 0, party_games.Run(0 if seat is not None else 1))

        self.assertFails(evolve(party_games.range20, predict=predict), Check.PREDICT, "own piece")


class BrokenGameTests(CheckCase):
    def setUp(self):
        super().setUp()
        self.patch(replays, "replay_afresh", lambda *_: [])

    def assertPasses(self, game):
        checked = Survey(game, timer=self.timer)
        checked.run(seeds=range(4))
        self.assertEqual(len(checked.played), 8)

    def test_the_sound_games_pass(self):
        self.assertPasses(toys.sound)
        self.assertPasses(toys.sprint)

    def test_a_failure_gives_the_seed_and_the_step_and_they_repeat_it(self):
        game = after_step(lambda rules: 1 / (rules.places != [3, 3, 3]))
        failure = self.assertRaises(CheckFailed, Survey(game).run, seeds=range(500))
        *_, seats, _, seed = failure.again.split()
        self.assertRegex(failure.where, rf"^3 seats, seed {seed}, step \d+$")
        again = self.assertRaises(
            CheckFailed, Survey(game).run, [int(seats)], range(int(seed), int(seed) + 1)
        )
        self.assertEqual(str(again), str(failure))

    def test_a_game_that_the_daemon_would_reject(self):
        self.assertFails(evolve(toys.sound, bots={}), Check.API, "bots needs a level")

    def test_an_exception_shows_the_games_own_lines(self):
        failure = self.assertFails(after_step(lambda rules: [][1]), Check.API, "IndexError")
        self.assertIn("broken_games.py", failure.problem)
        self.assertNotIn("playout.py", failure.problem)
        self.assertFails(after_step(lambda rules: sys.exit()), Check.API, "SystemExit")

    def test_a_move_that_no_bot_makes_and_step_cannot_take(self):
        def step(rules, actions):
            return Race.step(rules, {seat: [0, m, m][m.by] for seat, m in actions.items()})

        self.assertFails(with_rules(step=step), Check.API, "IndexError", "refuse the others")

    def test_a_seat_that_has_sent_nothing_yet(self):
        def step(rules, actions):
            Sprint.step(rules, {0: actions[0]})

        game = evolve(with_rules(Sprint, step=step), predict=None)
        self.assertFails(game, Check.API, "KeyError", "missing from actions")

    def test_a_hook_with_the_wrong_arguments(self):
        self.assertFails(with_rules(view=lambda rules: None), Check.API, "view(seat)")

    def test_changing_what_is_frozen(self):
        game = after_step(lambda rules: setattr(Move(1), "by", 2))
        self.assertFails(game, Check.API, "attrs.evolve")

    def test_an_action_that_check_cannot_take(self):
        def check(rules, seat, action):
            return [None, None, None][action.by]

        self.assertFails(with_rules(check=check), Check.API, "IndexError", "Narrow it with Meta")

    def test_a_hand_that_nimmt_shows_is_found(self):
        class Loose(nimmt.Nimmt):
            def view(self, seat):
                return evolve(super().view(seat), seen=tuple(self.hands[0]))

        game = evolve(nimmt.game, start=define(Loose, slots=False).start)
        self.assertFails(game, Check.SECRETS, "view.seen")

    def test_refusing_in_step(self):
        def refuse(rules):
            raise Illegal("No.")

        self.assertFails(after_step(refuse), Check.API, "Only check may raise")

    def test_hooks_that_return_the_wrong_thing(self):
        for pending in (None, Ask(()), Ask(0), Ask((5,)), Ask((0, 0)), Over((1,), (0,))):
            game = with_rules(pending=lambda rules, pending=pending: pending)
            self.assertFails(game, Check.API, "pending returned")
        self.assertFails(with_rules(check=lambda *_: False), Check.API, "raise Illegal")
        self.assertFails(with_rules(step=lambda *_: "Hi"), Check.API, "a list of sentences")
        self.assertFails(with_rules(step=lambda *_: [who(7)]), Check.API, "not there")
        self.assertFails(evolve(toys.sound, start=lambda *_: None), Check.API, "no method")
        self.assertFails(evolve(toys.sound, scores=lambda view: [0]), Check.API, "scores returned")

    def test_matches_that_never_end(self):
        self.patch(playout, "MAX_TURNS", 50)
        self.patch(playout, "MAX_SECONDS", 2)
        self.assertFails(with_rules(pending=lambda rules: Ask((0,))), Check.ENDS, "51 turns")
        self.assertFails(toys.sprint, Check.ENDS, "still going")

    def test_chance_from_outside_the_rng(self):
        self.assertFails(toys.deals_from_random, Check.REPLAYS, "second time", "step 0")
        game = after_step(lambda rules: rules.cards.append(random.randrange(10**9)))
        self.assertFails(game, Check.CHECKPOINTS, "rules.cards[2]", "never from random")

    def test_state_that_a_checkpoint_cannot_hold(self):
        self.assertFails(evolve(toys.sound, start=toys.Unannotated), Check.CHECKPOINTS, "@define")
        game = after_step(lambda rules: setattr(rules, "cards", tuple(rules.cards)))
        self.assertFails(game, Check.CHECKPOINTS, "rules.cards is (", "comes back")

    def test_one_list_in_two_places(self):
        game = evolve(toys.sound, start=toys.Aliased.start)
        self.assertFails(game, Check.CHECKPOINTS, "rules.rows[1][0]")

    def test_looking_that_changes_things(self):
        self.assertFails(noting(lambda rules: str(rules.rng.below(2))), Check.PURE, "rng.draws")
        game = with_rules(check=lambda rules, seat, action: rules.cards.reverse())
        self.assertFails(game, Check.PURE, "check changed rules.cards[0]")
        game = with_rules(pending=lambda rules: rules.cards.append(0) or Race.pending(rules))
        self.assertFails(game, Check.PURE, "pending changed")

    def test_bots_that_break_the_rules(self):
        for level in ("easy", "hard"):
            game = evolve(toys.sound, bots=bot(lambda view: Move(int(view.places[0] < 5)), level))
            self.assertFails(game, Check.BOTS, f"The {level} bot", "Move(by=0)", "Move.")
        for action in (Move(4), None, {"by": 1}):
            game = evolve(toys.sound, bots=bot(lambda view, action=action: action))
            self.assertFails(game, Check.BOTS, "which is no action")

    def test_views_that_do_not_fit(self):
        game = with_rules(view=lambda rules, seat: Sight(rules.places))
        self.assertFails(game, Check.WIRE, "view.places is [0, 0]", "as (0, 0)")
        self.assertFails(noting(lambda rules: 5), Check.WIRE, "$.note")
        self.assertFails(noting(lambda rules: object()), Check.WIRE, "does not fit its type")
        self.assertFails(noting(lambda rules: "x" * 70_000), Check.WIRE, "the limit is 65,536")

    def test_a_prediction_that_is_wrong(self):
        game = evolve(toys.sprint, predict=lambda *given: toys.predict(*given, lag=1))
        self.assertFails(game, Check.PREDICT, "view.places[")
        self.assertFails(evolve(game, predict=lambda *_: None), Check.PREDICT, "returned None")

    def test_a_rare_wrong_prediction_is_excused_only_where_views_are_private(self):
        def predict(view, seat, action):
            return toys.predict(view, seat, action, lag=int(sum(view.places) % 50 == 0))

        game = evolve(toys.sprint, predict=predict)
        self.assertPasses(game)
        self.assertFails(evolve(game, shared_view=True), Check.PREDICT, "predict says")

    def test_a_prediction_that_changes_its_view(self):
        def predict(view, seat, action):
            object.__setattr__(view, "note", "mine")
            return view

        self.assertFails(evolve(toys.sprint, predict=predict), Check.PREDICT, "changed the view")

    def test_a_slow_step(self):
        for base in (Race, Sprint):
            game = after_step(lambda rules: self.timer.spend(0.02 * (rules.steps == 5)), base)
            self.assertFails(game, Check.TICK, "20.0 ms", "step 4")
        self.assertPasses(after_step(lambda rules: self.timer.spend(0.016), Sprint))

    def test_a_busy_machine_is_not_blamed_on_the_game(self):
        calls = itertools.count()
        self.assertPasses(after_step(lambda rules: self.timer.spend(next(calls) % 7 == 0)))

    def test_slow_bots(self):
        def slow(seconds):
            return bot(lambda view: self.timer.spend(seconds) or Move(1), "hard")

        self.assertFails(evolve(toys.sprint, bots=slow(0.02)), Check.TICK, "inside the tick")
        self.assertFails(evolve(toys.sound, bots=slow(21)), Check.BOTS, "the limit is 20 s")
        self.assertPasses(evolve(toys.sound, bots=slow(5)))

    def test_a_secret_in_a_view_however_it_is_dressed(self):
        self.assertFails(noting(lambda rules: str(rules.cards)), Check.SECRETS, "view.note")
        self.assertFails(noting(lambda rules: str(sum(rules.cards) % 2)), Check.SECRETS, "view")
        game = with_rules(view=lambda rules, seat: Race.view(rules, seat or 0))
        self.assertFails(game, Check.SECRETS, "For a spectator, view.card")

    def test_a_refusal_that_tells_a_secret(self):
        def check(rules, seat, action):
            if action.by == 0:
                raise Illegal(f"Seat 0 holds {rules.cards[0]}.")

        self.assertFails(with_rules(check=check), Check.SECRETS, "probe")

    def test_the_seed_in_a_view(self):
        game = evolve(with_rules(view=lambda rules, seat: rules.rng), view=Rng)
        self.assertFails(game, Check.SECRETS, "the match's seed")

    def test_a_disguise_that_hides_nothing(self):
        game = evolve(toys.sound, disguise=lambda rules, seat, chance: None)
        self.assertFails(game, Check.SECRETS, "never changed")
