"""`twistedgames dev`: the real server and browser client, around one match that an author steers.

Reloading, going back and carrying on after an exception are one thing: the match's inputs are
played again, and the server takes the result over as it would after a crash.
"""
