"""Several nodes in memory, on one simulated clock."""

from twistedgames.testing.cluster.world import ClusterWorld

__all__ = ["ClusterWorld"]
