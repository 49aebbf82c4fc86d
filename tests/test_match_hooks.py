"""Clocks, commands, arrivals, teams and profiles in the engine, with no server around it."""

import contextlib

from attrs import define, evolve
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec import msgpack
from twisted.trial.unittest import SynchronousTestCase

from tests.party_games import Bid, Fire, Purse, Run, Shout, fair, league, loose, range60
from tests.toys import DialOptions, Dials, Push, dials
from twistedgames.api import Ask, Illegal, Over
from twistedgames.engine import journal
from twistedgames.engine.bot_choice import is_command
from twistedgames.engine.inputs import Arrival
from twistedgames.engine.match import Match
from twistedgames.engine.vetting import Unfit, vet

SEED = bytes(16)


def start(game=fair, seats=2, players=None, **options):
    return Match(game, seats, game.options(**options), SEED, players)


def state(match):
    kept = list(match.past.kept) if match.past else None
    parts = "step pending sealed sealed_ms held ms commanded lineup"
    return [match.view(None), kept, *(getattr(match, name) for name in parts.split())]


class ClockTests(SynchronousTestCase):
    def test_the_deadline_plays_the_step_with_the_answers_that_are_in(self):
        match = start()
        match.elapse(1234)
        match.answer(1, Bid(3))
        match.elapse(9999)
        self.assertEqual(match.step, 0)
        self.assertEqual(match.elapse(10_000), ["{1} gains 3"])
        self.assertEqual((match.view(None).times, match.ms), ({1: 1234}, 0))

    def test_an_ask_of_nobody_waits_for_its_deadline_even_after_a_hook(self):
        match = start(seats=1, pause=0.5)
        match.answer(0, Bid(1))
        match.command(0, Shout("note"))
        self.assertEqual((match.step, match.pending), (1, Ask((), 0.5)))
        match.elapse(500)
        self.assertEqual(match.step, 2)

    def test_a_game_that_never_looks_at_the_time_has_none_in_its_journal(self):
        match = start(dials, ask_every=1)
        match.elapse(700)
        match.answer(0, Push(1))
        self.assertEqual(msgpack.decode(msgpack.encode(match.journal)), [[0, 0, {"by": 1}]])
        self.assertEqual(len(msgpack.decode(journal.checkpoint(match))), 5)

    def test_a_game_that_looks_at_the_time_in_a_plain_ask_replays_it(self):
        @define
        class Stopwatch(Dials):
            def pending(self):
                return Ask((0, 1))

            def step(self, actions):
                self.positions = [
                    sum(pair) for pair in zip(self.positions, actions.ms.values(), strict=True)
                ]

        game = evolve(dials, start=Stopwatch.start)
        match, pages = start(game), []
        for seat, ms in [(1, 30), (0, 400), (0, 5000), (1, 60_000), (1, 7)]:
            match.elapse(ms)
            match.answer(seat, Push())
            pages.append(journal.write_page(match, 0, []))
        again = list(journal.resuming(game, 2, DialOptions(), SEED, pages))[-1]
        self.assertEqual((again.rules.positions, again.sealed_ms), ([5400, 60_030], {1: 7}))


class CommandTests(SynchronousTestCase):
    def test_a_command_is_no_step_and_is_told_the_time(self):
        match = start()
        match.elapse(250)
        match.command(1, Shout("note", 7))
        self.assertEqual((match.step, match.view(None).notes), (0, ((1, 7, 250),)))

    def test_refused_commands_leave_no_more_than_the_time_in_the_journal(self):
        match = start()
        for ms in range(1, 50):
            match.elapse(ms)
            self.assertRaises(Illegal, match.command, 0, Shout("cheat"), ms)
        self.assertEqual((len(match.journal), match.commanded), (2, {}))

    def test_an_answer_that_a_hook_made_illegal_is_asked_for_again(self):
        match = start(seats=3)
        match.answer(0, Bid(9))
        match.answer(1, Bid(2))
        match.command(2, Shout("cap", 5))
        self.assertEqual(match.waiting, [0, 2])

    def test_no_seconds_and_a_result_take_effect_at_once(self):
        match = start()
        match.answer(0, Bid(4))
        self.assertEqual(match.command(1, Shout("hurry")), ["{0} gains 4"])
        match.command(1, Shout("quit"))
        self.assertEqual((match.step, match.result), (1, Over((1, 2), (4, 0))))
        self.assertRaises(Illegal, match.command, 0, Shout("note"))

    def test_a_bots_choice_is_told_by_its_type(self):
        self.assertEqual(
            [is_command(fair, each) for each in (Shout("note"), Bid(1))], [True, False]
        )


class DropInTests(SynchronousTestCase):
    def test_a_newcomer_takes_the_lowest_free_seat_and_joins_the_open_ask(self):
        match = start(seats=3)
        match.answer(0, Bid(1))
        match.answer(1, Bid(5))
        match.leave(1)
        self.assertEqual(match.join(Arrival("Di", profile=b'{"coins": 20}')), ["{1} arrives"])
        self.assertEqual((match.waiting, match.sealed), ([2, 1], {0: Bid(1)}))
        self.assertEqual(match.profile(1), b'{"coins":20,"visits":1}')

    def test_the_step_is_played_when_the_last_who_owed_an_answer_leaves(self):
        match = start()
        match.answer(1, Bid(2))
        self.assertEqual(match.leave(0), ["{0} goes", "{1} gains 2"])

    def test_free_seats_have_no_place_in_the_result(self):
        match = start(seats=4)
        match.answer(2, Bid(2))
        for seat in (0, 3):
            match.leave(seat)
        match.command(1, Shout("hurry"))
        match.command(1, Shout("quit"))
        self.assertEqual(match.result, Over((0, 2, 1, 0), (0, 0, 2, 0)))

    def test_a_profile_that_could_not_be_read_back_is_the_games_fault(self):
        match = start()
        match.rules.purses[0] = Purse(coins="many")
        self.assertIn("$.coins", str(self.assertRaises(Unfit, match.profile, 0)))


class TeamTests(SynchronousTestCase):
    def played(self, *bids):
        match = start(league, 4)
        for seat, coins in enumerate(bids):
            match.answer(seat, Bid(coins))
        return match

    def test_a_team_takes_its_best_members_rank(self):
        match = self.played(9, 8, 0, 7)
        match.command(0, Shout("quit"))
        self.assertEqual(match.result.ranks, (1, 3, 1, 3))

    def test_it_goes_on_until_a_whole_side_has_forfeited(self):
        match = self.played(1, 9, 2, 9)
        for seat in (1, 0):
            match.forfeit(seat)
        self.assertIsNone(match.result)
        match.forfeit(3)
        self.assertEqual(match.result.ranks, (3, 4, 1, 2))


class LagCompensationTests(SynchronousTestCase):
    def seen_at(self, claim):
        """Where a runner, now at 500 after 100 steps, is for the rules."""
        match = start(range60)
        match.hold(1, Run(1))
        for _ in range(100):
            match.tick()
        hits = []
        for x in range(380, 540):
            before = match.rules.hits
            match.command(0, Fire(x), seen=claim)
            hits += [x] * (match.rules.hits - before)
        return (hits[0] + hits[-1]) // 2

    def test_the_rules_see_the_claimed_moment_even_between_two_steps(self):
        self.assertEqual([self.seen_at(claim) for claim in (90, 90.4, 100)], [450, 452, 500])

    def test_a_claim_reaches_no_further_than_250_ms_back_and_never_ahead(self):
        claims = [85, 0, float("-inf"), 130, float("nan"), None]
        self.assertEqual([self.seen_at(claim) for claim in claims], [425] * 3 + [500] * 3)


class VettingTests(SynchronousTestCase):
    def test_what_cannot_work_is_named(self):
        for changes, saying in [
            ({"steps_per_second": 25}, "divisor of 60"),
            ({"teams": 1}, "teams must"),
            ({"profile": Bid}, "coins needs a default"),
            ({"command": None, "lag_compensation": True}, "needs a command"),
        ]:
            self.assertIn(saying, str(self.assertRaises(Unfit, vet, evolve(fair, **changes))))
        lacking = self.assertRaises(Unfit, start, evolve(dials, command=Shout))
        self.assertIn("on_command", str(lacking))


def happen(match, what, n):
    seat = match.lineup.remaining[n % len(match.lineup.remaining)]
    if what == "join" and match.game.drop_in and len(match.lineup.occupied) < 4:
        match.join(Arrival(f"P{n}", profile=b'{"coins": 3}'))
    elif what == "leave" and len(match.lineup.remaining) > 1:
        (match.leave if match.game.drop_in else match.forfeit)(seat)
    elif what == "command":
        shout = Shout(["note", "cap", "hurry", "cheat"][n % 4], n)
        match.command(seat, Fire(n) if match.ticking else shout, n, match.step - n / 3)
    elif what == "act" and match.ticking:
        match.hold(seat, Run(n % 3 - 1))
    elif what == "act":
        match.answer(seat, Bid(n % 10))
    elif match.ticking:
        for _ in range(n % 5):
            match.tick()
    else:
        match.elapse(match.ms + n * 100)


class RecoveryTests(SynchronousTestCase):
    @settings(max_examples=40, derandomize=True, deadline=None, database=None)
    @given(
        st.sampled_from([fair, league, loose, range60]),
        st.lists(
            st.tuples(
                st.sampled_from(["join", "leave", "command", "act", "act", "wait", "wait"]),
                st.integers(0, 60),
            ),
            min_size=20,
        ),
        st.integers(0, 19),
    )
    def test_any_history_comes_back_from_its_start_and_from_a_checkpoint(self, game, history, at):
        match = start(game, 3)
        pages, checkpoint, first = [journal.write_page(match, 0, [])], None, 0
        for index, (what, n) in enumerate(history):
            if match.result is None:
                with contextlib.suppress(Illegal):
                    happen(match, what, n)
                pages.append(journal.write_page(match, 0, []))
                if index == at and (checkpoint := journal.checkpoint(match)):
                    first = len(pages) - 1
        self.assertTrue(game.checkpoints or checkpoint is None)
        for tail, saved in ((pages, None), (pages[first:], checkpoint)):
            again = list(journal.resuming(game, match.seats, game.options(), SEED, tail, saved))[-1]
            self.assertEqual(state(again), state(match))
