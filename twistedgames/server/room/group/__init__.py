"""What keeps a room's people together: its host, its chat and its queue."""
