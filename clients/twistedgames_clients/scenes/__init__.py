"""The built-in games' scenes. They are found by entry point, and use only the public scene API."""
