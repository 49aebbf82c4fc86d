"""The browser scenes of the built-in games, found through entry points like anyone's."""
