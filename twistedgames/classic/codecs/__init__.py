"""The classic wire formats, with no I/O."""
