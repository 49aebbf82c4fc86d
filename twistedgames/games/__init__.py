"""The built-in games. They use the same API and entry points as anyone's."""
