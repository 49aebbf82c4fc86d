"""Doors for four game programs that cannot change. docs/classic.md describes each."""

DEFAULT_PORTS = {"pong": 5555, "shooter": 8088, "nimmt": 65534, "tictactoe": 8081}


def chosen_ports(choices: tuple[tuple[str, int | None], ...]) -> dict[str, int]:
    """A port that is given wins over the usual one, in whichever order they come."""
    given = {name: port for name, port in choices if port is not None}
    named = {name for name, _ in choices}
    return {
        name: given.get(name, usual)
        for name, usual in DEFAULT_PORTS.items()
        if name in named or "all" in named
    }
