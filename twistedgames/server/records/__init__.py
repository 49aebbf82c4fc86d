"""Finished matches: answering for them, rating them and pruning them."""
