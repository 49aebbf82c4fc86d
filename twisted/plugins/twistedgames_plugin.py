"""The twistd plugin."""
