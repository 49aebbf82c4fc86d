"""Finding a scene, and running it safely, with or without a window."""
