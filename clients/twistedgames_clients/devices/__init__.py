"""What a scene names of a player's keyboard, touch screen and speaker, and its own files."""
