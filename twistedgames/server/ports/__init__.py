"""What the server needs from outside: a store, links to clients, and bots that think."""
