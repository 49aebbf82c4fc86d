"""A game daemon on Twisted. Games are written against `twistedgames.api`."""

__version__ = "0.1.0"
