"""Which of this machine's addresses to give to players. They may change while the daemon runs."""

import re
import socket
from contextlib import suppress
from ipaddress import IPv4Address, IPv6Address, ip_address

import psutil
from twisted.internet.interfaces import IReactorTime

from twistedgames.server.access.addresses import parse
from twistedgames.wire.address import Address

SURVEY_SECONDS = 5
# What VPNs, containers and virtual machines call their adapters, on Linux, macOS and Windows.
_VIRTUAL = re.compile(
    r"^(br-|bridge\d|cni|lx[cd]br|podman|ppp|tap|u?tun|v(box|m)net|veth|virbr|wg|zt)"
    r"|docker|tailscale|virtualbox|vmware|vpn|wireguard|zerotier",
    re.IGNORECASE,
)


def survey(interface: str) -> dict[str, bool]:
    """Our addresses, the likeliest first, and whether each is on a real network.

    Loopback is among them only if there is no other.
    """
    if _is_tied(interface):
        return {interface: True}
    adapters, found = psutil.net_if_stats(), []
    for name, entries in psutil.net_if_addrs().items():
        if name in adapters and adapters[name].isup:
            virtual = bool(_VIRTUAL.search(name)) or "pointopoint" in adapters[name].flags
            for ip in (each for entry in entries if (each := parse(entry.address))):
                unheard = ip.version == 6 and interface == "0.0.0.0"
                if _is_shareable(ip) and not unheard:
                    # Containers' bridges usually sit in 172.16.0.0/12, whatever they are called.
                    found.append((virtual, ip.version, str(ip).startswith("172."), str(ip)))
    found.sort(key=lambda facts: facts[:3])
    return {host: not virtual for virtual, *_, host in found} or {"127.0.0.1": False}


def _is_tied(interface: str) -> bool:
    return bool(interface) and not ip_address(interface).is_unspecified


def _is_shareable(ip: IPv4Address | IPv6Address) -> bool:
    return not (ip.is_loopback or ip.is_link_local)


def facing(peer: str) -> str | None:
    """Our address on the way to a peer. Connecting a UDP socket sends nothing."""
    if (ip := parse(peer)) is not None and _is_shareable(ip):
        family = socket.AF_INET if ip.version == 4 else socket.AF_INET6
        with suppress(OSError), socket.socket(family, socket.SOCK_DGRAM) as route:
            route.connect((str(ip), 9))
            return str(route.getsockname()[0])
    return None


class PageAddresses:
    """The browser client's address, for a player to pass on. `--web-url` is `fixed`."""

    def __init__(
        self, clock: IReactorTime, interface: str, scheme: str, port: int, fixed: str | None
    ) -> None:
        self._clock, self._interface = clock, interface
        self._scheme, self._port, self._fixed = scheme, port, fixed
        self._surveyed: tuple[float, dict[str, bool]] | None = None

    def for_player(self, peer: str) -> str:
        """Their friends come the way that they did, unless they sit at this machine."""
        ours = None if _is_tied(self._interface) else facing(peer)
        if ours is None or ours == peer:
            hosts = self._hosts()
            ours = peer if hosts.get(peer) else next(iter(hosts))
        return self.at(ours)

    def at(self, host: str) -> str:
        return self._fixed or f"{self._scheme}://{Address(host, self._port)}/"

    def __contains__(self, page: object) -> bool:
        return any(page == self.at(host) for host in self._hosts())

    def _hosts(self) -> dict[str, bool]:
        now = self._clock.seconds()
        if self._surveyed is None or now - self._surveyed[0] > SURVEY_SECONDS:
            self._surveyed = now, survey(self._interface)
        return self._surveyed[1]
