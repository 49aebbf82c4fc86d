"""A room between matches."""
