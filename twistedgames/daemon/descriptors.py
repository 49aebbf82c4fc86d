"""How many sockets the process can hold, with descriptors to spare for its own work."""

import sys
from contextlib import suppress

from twisted.internet.selectreactor import SelectReactor

# For the database, the bots' pipes, the admin socket, the log and the listeners.
RESERVE = 100
# The highest soft limit that macOS accepts by default.
_MACOS_MOST = 10_240


def room_for_sockets(reactor: object) -> int:
    """Raises the soft limit as far as it will go."""
    most = _raise_limit()
    if isinstance(reactor, SelectReactor):
        most = min(most, 512 if sys.platform == "win32" else 1024)
    return most - min(RESERVE, most // 2)


def _raise_limit() -> int:
    if sys.platform == "win32":
        return sys.maxsize
    import resource

    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    for wanted in (hard, _MACOS_MOST):
        if wanted > soft:
            with suppress(ValueError, OSError):
                resource.setrlimit(resource.RLIMIT_NOFILE, (wanted, hard))
                return wanted
    return soft
