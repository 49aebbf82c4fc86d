"""The web port: the browser client, and the message stream at /ws."""
