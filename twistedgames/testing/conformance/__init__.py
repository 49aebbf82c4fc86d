"""The conformance check: plays a game, and holds it to everything that the engine relies on."""

from twistedgames.testing.conformance.failure import CheckFailed
from twistedgames.testing.conformance.survey import check_game

__all__ = ["CheckFailed", "check_game"]
