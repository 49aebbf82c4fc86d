"""The ports: bound before twistd forks, and served once there is a server."""
