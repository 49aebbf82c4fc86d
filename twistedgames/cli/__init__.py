"""The twistedgames command."""
