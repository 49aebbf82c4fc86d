"""A match as a room runs it: turns, real time, absent players and the journal."""
