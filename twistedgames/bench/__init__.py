"""The load generator behind `twistedgames bench`.

Its players speak the public protocol on real sockets, but run on a bare selector and draw
nothing. A full client costs more than the room it plays in, and would measure only itself.
"""
