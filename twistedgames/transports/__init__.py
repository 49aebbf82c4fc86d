"""The ways in which bytes reach a connection."""
