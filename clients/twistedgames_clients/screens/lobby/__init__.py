"""A server's games and rooms."""
