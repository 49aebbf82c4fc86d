"""Finding a scene, and running it where there is no window."""
