"""The conformance check for a game, and a whole server in memory on a simulated clock."""

from twistedgames.engine.inputs import Arrival
from twistedgames.engine.match import Match
from twistedgames.testing.conformance import CheckFailed, check_game
from twistedgames.testing.network import MemoryNetwork, Weather
from twistedgames.testing.world import World

__all__ = ["Arrival", "CheckFailed", "Match", "MemoryNetwork", "Weather", "World", "check_game"]
