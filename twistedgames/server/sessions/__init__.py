"""Players, and the connections that they come by."""
