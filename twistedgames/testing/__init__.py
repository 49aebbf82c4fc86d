"""The whole server on a fake clock and in-memory connections."""
