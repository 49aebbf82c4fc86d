"""Getting to a server: a name, an address, and why it cannot be reached."""
