"""What travels between daemon and client: types and codecs, with no I/O."""
