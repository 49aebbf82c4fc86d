"""Implementations of the server's store."""
