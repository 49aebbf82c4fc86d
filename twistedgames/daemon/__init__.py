"""The process: flags, sockets, helper processes and the service that joins them."""
