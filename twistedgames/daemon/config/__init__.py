"""What an operator may choose, read from the flags and the config file."""
