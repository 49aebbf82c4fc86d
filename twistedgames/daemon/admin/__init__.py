"""The admin socket: what `twistedgames admin` may ask, and the daemon's answers."""
