"""Alembic's scripts, which `twistedgames.storage.database` runs at start."""
