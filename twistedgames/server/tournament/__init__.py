"""Knockouts and leagues: who plays whom, and the rooms in which they do."""
