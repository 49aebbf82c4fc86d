"""A match and its result."""
