"""Matches, their journals and their replays: no sockets and no rooms."""
