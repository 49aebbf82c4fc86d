"""Connect Four, a game for twistedgames."""
