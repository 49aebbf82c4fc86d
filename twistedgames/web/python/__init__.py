"""What the daemon serves so that a browser can run a game's Python."""
