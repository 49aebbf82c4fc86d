"""The server, its clients and the network between them, in memory and on a simulated clock."""

from twistedgames.testing.network import MemoryNetwork, Weather
from twistedgames.testing.world import World

__all__ = ["MemoryNetwork", "Weather", "World"]
