"""The conformance check for a game, and a whole server in memory on a simulated clock."""

from twistedgames.testing.conformance import CheckFailed, check_game
from twistedgames.testing.network import MemoryNetwork, Weather
from twistedgames.testing.world import World

__all__ = ["CheckFailed", "MemoryNetwork", "Weather", "World", "check_game"]
