import contextlib
import io
import os
import subprocess
import sys
from collections import Counter

import msgspec
from attrs import evolve
from twisted.trial.unittest import SynchronousTestCase

from tests.testing.planted import assert_caught
from twistedgames.games import nimmt, tictactoe
from twistedgames.server.connections import Connections
from twistedgames.server.lobby.shares import Shares
from twistedgames.server.records import ratings
from twistedgames.server.room import statistics
from twistedgames.server.room.match import realtime, results
from twistedgames.server.room.match.absences import Absences
from twistedgames.server.room.match.commands import Commands
from twistedgames.server.room.match.recorder import Recorder
from twistedgames.server.room.match.runner import MatchRunner
from twistedgames.server.room.match.states import States
from twistedgames.server.room.match.turns import Turns
from twistedgames.server.room.outbox import Outbox
from twistedgames.server.room.profiles import Profiles
from twistedgames.server.room.ready_check import ReadyCheck
from twistedgames.server.room.seating import Seating
from twistedgames.server.tournament import progress
from twistedgames.storage.memory import MemoryStore
from twistedgames.testing.simulation import (
    Invariant,
    Simulation,
    Violation,
    auction,
    command,
    piggy_bank,
)

# Cheap to run, so that a planted fault is found quickly.
CARDS = [nimmt.game, tictactoe.game]
TICKING = [auction.game]
BANK = [piggy_bank.game]


def outcome(seed, games):
    """What a run found."""
    simulation = Simulation(seed, games)
    with contextlib.suppress(Violation):
        simulation.run()
    return simulation.verdict


class BatchTests(SynchronousTestCase):
    def test_the_server_survives_a_batch_in_which_everything_happens(self):
        counts = Counter()
        for seed, games in enumerate([None] * 2 + [CARDS] * 5 + [TICKING] * 2 + [BANK] * 2):
            simulation = Simulation(seed, games)
            simulation.run()
            counts += simulation.verdict.counts
        mishaps = ("stall", "reset", "cut", "stop_reading", "go_away", "second_device", "returns")
        events = ["match.over", "match.recovered", "match.forfeited", "turn.timed_out"]
        events += ["seat.stand_in", "seat.reclaimed", "store.failed", "store.recovered"]
        events += ["match.joined", "match.left", "tournament.started", "tournament.over"]
        events += ["room.game_changed", "room.queued", "room.host_changed", "room.kicked"]
        events += ["fault.stop", "fault.crash", *(f"player.{each}" for each in mishaps)]
        self.assertEqual([event for event in events if not counts[event]], [])

    def test_a_seed_repeats_in_another_process_with_another_hash_seed(self):
        here = outcome(3, None)
        run = [sys.executable, "-m", "twistedgames.testing.simulation", "--trace", "3"]
        environment = {**os.environ, "PYTHONHASHSEED": "1234", "PYTHONUTF8": "1"}
        there = subprocess.check_output(run, env=environment, encoding="utf-8").splitlines()
        self.assertEqual(there, [*here.trace, f"seed 3 passes (trace {here.fingerprint})"])

    def test_the_command_runs_many_seeds(self):
        run = [sys.executable, "-m", "twistedgames.testing.simulation", "--seeds", "2"]
        self.assertIn(b"2 of 2 seeds passed", subprocess.check_output(run))

    def test_the_command_fails_with_the_seed_and_the_cause(self):
        self.patch(Connections, "_attach", lambda *arguments: 1 / 0)
        with contextlib.redirect_stdout(io.StringIO()) as output:
            self.assertEqual(command.main(["--trace", "2"]), 1)
        self.assertIn('seed 2 breaks "nothing raises"', output.getvalue())
        self.assertIn("ZeroDivisionError", output.getvalue())


class PlantedFaultTests(SynchronousTestCase):
    def assertCaught(self, invariant, saying, games=CARDS, *, seed):
        assert_caught(lambda seed: outcome(seed, games).violation, invariant, saying, seed)
        return seed

    def wrap(self, owner, name, wrapper):
        real = getattr(owner, name)
        self.patch(owner, name, lambda *args, **kwargs: wrapper(real, *args, **kwargs))

    def test_a_failing_seed_fails_the_same_way_again(self):
        self.patch(Outbox, "then", lambda outbox, action: action())
        seed = self.assertCaught(Invariant.SAVED, "was told", seed=62)
        self.assertEqual(outcome(seed, CARDS).trace, outcome(seed, CARDS).trace)

    def test_a_move_is_told_before_it_is_saved(self):
        self.wrap(
            Recorder,
            "save",
            lambda save, recorder, **more: save(recorder, **more | {"holds": False}),
        )
        self.assertCaught(Invariant.SAVED, "was told", seed=0)

    def test_a_failed_write_is_not_tried_again(self):
        async def once(outbox, write):
            with contextlib.suppress(Exception):
                await write()

        self.patch(Outbox, "_persist", once)
        self.assertCaught(Invariant.SAVED, "", seed=2)

    def test_recovery_forgets_the_last_page(self):
        async def forgetful(load, store):
            rooms = await load(store)
            for room in rooms:
                if room.match and len(room.match.pages) > 1:
                    room.match.pages.pop()
            return rooms

        self.wrap(MemoryStore, "load_rooms", forgetful)
        self.assertCaught(Invariant.SAVED, "overwritten", seed=0)

    def test_real_time_runs_far_ahead_of_the_store(self):
        self.patch(realtime, "MAX_UNSAVED_SECONDS", 10)
        self.assertCaught(Invariant.SAVED, "which is saved up to", TICKING, seed=0)

    def test_a_result_is_added_twice(self):
        self.wrap(statistics, "add_match", lambda add, old, *match: add(add(old, *match), *match))
        self.assertCaught(Invariant.ONCE, "counts 2 results", seed=0)

    def test_a_rating_counts_a_match_twice(self):
        def twice(settle, seats, results, board, **keywords):
            once = board | settle(seats, results, board, **keywords)
            return settle(seats, results, once, **keywords)

        self.wrap(ratings, "settle", twice)
        self.assertCaught(Invariant.ONCE, "is ranked on", seed=1)

    def test_a_write_that_is_tried_again_opens_a_second_match(self):
        def careless(open_match, store, room, match):
            store._running.pop(room.code, None)
            return open_match(store, room, match)

        self.wrap(MemoryStore, "open_match", careless)
        self.assertCaught(Invariant.ONCE, "is also stored as match", seed=41)

    def test_seats_close_up_and_players_keep_their_numbers(self):
        def remove(seating, seat):
            if seat.member is not None:
                seating.members[seat.member] = None
            seating.seats.remove(seat)

        self.patch(Seating, "remove", remove)
        self.assertCaught(Invariant.ONE_OWNER, "seat", seed=8)

    def test_a_replaced_connection_stays_open(self):
        def attach(real, connections, session, connection):
            session.connection = None
            real(connections, session, connection)

        self.wrap(Connections, "_attach", attach)
        self.assertCaught(Invariant.ONE_OWNER, "2 connections", seed=0)

    def test_spectators_see_a_hand(self):
        self.wrap(States, "_view", lambda real, states, seat: real(states, seat or 0))
        self.assertCaught(Invariant.SECRET, "the view of seat 0", seed=0)

    def test_a_sealed_card_is_shown_to_others(self):
        def state(real, states, seat, view):
            answer = real(states, 0, view).answer
            return msgspec.structs.replace(real(states, seat, view), answer=answer)

        self.wrap(States, "_state", state)
        self.assertCaught(Invariant.SECRET, "sealed answer", seed=0)

    def test_another_seed_is_stored_than_was_played(self):
        def misfile(open_match, store, room, match):
            return open_match(store, room, evolve(match, seed=match.seed[::-1]))

        self.wrap(Recorder, "_open", misfile)
        self.assertCaught(Invariant.REPLAYS, "", seed=7)

    def test_the_result_is_not_what_was_played(self):
        def outcome_of(real, *arguments):
            true = real(*arguments)
            ranks = [result.rank for result in reversed(true.results)]
            swapped = [
                msgspec.structs.replace(each, rank=ranks[n]) for n, each in enumerate(true.results)
            ]
            return evolve(true, results=swapped)

        self.wrap(results, "outcome_of", outcome_of)
        self.assertCaught(Invariant.REPLAYS, "its replay gives", seed=1)

    def test_a_paused_match_never_resumes(self):
        self.patch(Absences, "_resume", lambda absences: None)
        self.assertCaught(Invariant.ENDS, "is stuck", TICKING, seed=0)

    def test_no_bot_ever_answers(self):
        self.patch(Turns, "_prompt_bot", lambda turns: None)
        self.assertCaught(Invariant.ENDS, "is stuck", seed=4)

    def test_a_room_closes_on_its_spectators(self):
        self.patch(ReadyCheck, "seat_a_spectator", lambda ready_check: None)
        self.assertCaught(Invariant.FAIR, "closes on", seed=0)

    def test_a_closed_room_still_counts_against_its_address(self):
        self.patch(Shares, "closed", lambda shares, room: None)
        self.assertCaught(Invariant.FAIR, "still charged", seed=0)

    def test_a_command_that_is_sent_again_is_applied_again(self):
        self.patch(Commands, "take", lambda commands, seat, seq: True)
        self.assertCaught(Invariant.COMMAND, "a command twice", BANK, seed=2)

    def test_recovery_forgets_which_commands_were_taken(self):
        def forgetful(real, commands, *parts):
            real(commands, *parts)
            commands.taken.clear()

        self.wrap(Commands, "__init__", forgetful)
        self.assertCaught(Invariant.COMMAND, "a command twice", BANK, seed=10)

    def test_a_profile_is_stored_with_two_pages(self):
        def page(real, recorder, *arguments, **keywords):
            kept, made = recorder._kept, real(recorder, *arguments, **keywords)
            recorder._kept = kept
            return made

        self.wrap(Recorder, "_page", page)
        self.assertCaught(Invariant.PROFILE, "visits", BANK, seed=0)

    def test_a_profile_is_read_before_the_last_room_has_stored_it(self):
        self.patch(Profiles, "saving", lambda *arguments: None)
        self.assertCaught(Invariant.PROFILE, "visits", BANK, seed=0)

    def test_an_entrant_is_called_to_two_matches_at_once(self):
        def all_at_once(matches):
            for match in matches:
                match.due = match.known and match.ranks is None

        self.patch(progress, "_find_due", all_at_once)
        self.assertCaught(Invariant.BRACKET, "a double", seed=3)

    def test_a_winner_takes_two_places_in_the_next_round(self):
        def gather(real, fixture, earlier):
            return real(
                evolve(fixture, sources=fixture.sources[:1] * len(fixture.sources))
                if fixture.round > 1
                else fixture,
                earlier,
            )

        self.wrap(progress, "_gather", gather)
        self.assertCaught(Invariant.BRACKET, "a double", seed=3)

    def test_the_server_raises(self):
        self.patch(MatchRunner, "depart", lambda *arguments: 1 / 0)
        self.assertCaught(Invariant.NO_TRACEBACK, "ZeroDivisionError", seed=0)
