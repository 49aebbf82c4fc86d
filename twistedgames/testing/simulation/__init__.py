"""The whole server under faults, from one seed. docs/simulation.md says what is checked."""

from twistedgames.testing.simulation.run import Simulation
from twistedgames.testing.simulation.verdict import Invariant, Violation

__all__ = ["Invariant", "Simulation", "Violation"]
