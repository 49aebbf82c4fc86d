"""Doors for four game programs that cannot change. docs/classic.md describes each."""

DEFAULT_PORTS = {"pong": 5555, "shooter": 8088, "nimmt": 65534, "tictactoe": 8081}
