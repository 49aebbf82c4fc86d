"""Snake, a game for twistedgames."""
