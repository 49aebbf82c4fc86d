"""The scene for the browser client."""
