"""Listening sockets, bound before twistd forks or drops its rights.

So a port that is taken is reported on the terminal, with a non-zero exit, and a low port works
with `--uid`.
"""

import socket

from twistedgames.daemon import systemd
from twistedgames.daemon.parent import CannotStart

# A whole class may connect, or reconnect, in the same instant.
BACKLOG = 1024


def bind_stream(interface: str, port: int, flag: str) -> socket.socket:
    """`flag` names the option that chose the port, for the error."""
    if (passed := systemd.inherited(socket.SOCK_STREAM, port)) is not None:
        return passed
    family, dual = _family(interface)
    try:
        listener = socket.create_server(
            (interface, port), family=family, backlog=BACKLOG, dualstack_ipv6=dual
        )
    except OSError as error:
        raise cannot_listen("TCP", interface, port, flag, error) from None
    listener.setblocking(False)
    return listener


def bind_datagrams(interface: str, port: int, flag: str) -> socket.socket:
    if (passed := systemd.inherited(socket.SOCK_DGRAM, port)) is not None:
        return passed
    family, dual = _family(interface)
    bound = socket.socket(family, socket.SOCK_DGRAM)
    try:
        if dual:
            bound.setsockopt(socket.IPPROTO_IPV6, socket.IPV6_V6ONLY, 0)
        bound.bind((interface, port))
    except OSError as error:
        bound.close()
        raise cannot_listen("UDP", interface, port, flag, error) from None
    return bound


def _family(interface: str) -> tuple[socket.AddressFamily, bool]:
    """And whether the socket is to take IPv4 as well as IPv6."""
    dual = interface in ("", "::") and socket.has_dualstack_ipv6()
    return socket.AF_INET6 if dual or ":" in interface else socket.AF_INET, dual


def cannot_listen(kind: str, interface: str, port: int, flag: str, error: OSError) -> CannotStart:
    cause = (error.strerror or str(error)).partition(" (while attempting")[0]
    where = f" of {interface}" if interface else ""
    return CannotStart(f"cannot listen on {kind} port {port}{where} ({flag}): {cause}")
