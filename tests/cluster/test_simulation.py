import contextlib
from collections import Counter

from twisted.trial.unittest import SynchronousTestCase

from tests.testing.planted import assert_caught
from twistedgames.cluster import lease
from twistedgames.cluster.migration import Migration
from twistedgames.cluster.router import Router
from twistedgames.games import tictactoe
from twistedgames.testing.simulation import Invariant, Violation, auction
from twistedgames.testing.simulation.cluster import ClusterSimulation

GAMES = [tictactoe.game, auction.game]


class SimulationTests(SynchronousTestCase):
    def test_the_cluster_survives_a_batch_in_which_everything_happens(self):
        counts = Counter()
        for seed in range(4):
            simulation = ClusterSimulation(seed, GAMES)
            simulation.run()
            counts += simulation.verdict.counts
        faults = ("crash", "stop", "freeze", "partition", "drain", "outage")
        events = ["node.evicted", "cluster.evicted", "room.lost", "room.handed_over", "match.over"]
        events += ["match.recovered", "player.redirected", *(f"fault.{each}" for each in faults)]
        self.assertEqual([event for event in events if not counts[event]], [])

    def assertFound(self, invariant, *, seed):
        def violation(seed):
            simulation = ClusterSimulation(seed, GAMES)
            with contextlib.suppress(Violation):
                simulation.run()
            return simulation.verdict.violation

        assert_caught(violation, invariant, "", seed)

    def test_it_finds_a_node_that_trusts_its_lease_too_long(self):
        self.patch(lease, "MARGIN_SECONDS", -60)
        self.assertFound(Invariant.ONE_OWNER, seed=11)

    def test_it_finds_a_node_that_keeps_the_rooms_it_has_lost(self):
        self.patch(Migration, "abandon", lambda self: [])
        self.assertFound(Invariant.ONE_OWNER, seed=1)

    def test_it_finds_a_second_seat(self):
        async def nowhere(self, connection, player):
            return None

        self.patch(Router, "_hold", nowhere)
        self.patch(Router, "greet", nowhere)
        self.assertFound(Invariant.ONE_OWNER, seed=0)
