"""Knockouts and leagues."""
