"""One room and its match. Nothing here knows of connections, the lobby or the server."""
