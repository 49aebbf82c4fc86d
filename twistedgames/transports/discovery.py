"""Where a daemon hears broadcasts, and whose it answers.

A socket on every address hears them all. One that is bound to a single address hears its network's
on Windows, and none on Linux or macOS, where the broadcast addresses have to be bound as well.
"""

from collections.abc import Iterable
from ipaddress import IPv4Address, IPv4Interface, IPv4Network, ip_address
from typing import Self

from attrs import frozen

_EVERYWHERE = IPv4Network("0.0.0.0/0")


@frozen
class BroadcastDomain:
    address: str
    broadcasts: tuple[str, ...]
    network: IPv4Network

    @classmethod
    def of(cls, interface: str, subnets: Iterable[IPv4Interface]) -> Self | None:
        """For a daemon with this `--interface`. None for one IPv6 address: it has no broadcasts."""
        if not interface or (ip := ip_address(interface)).is_unspecified:
            return cls("0.0.0.0", (), _EVERYWHERE)
        if not isinstance(ip, IPv4Address):
            return None
        around = [subnet for subnet in subnets if ip in subnet.network]
        if not around:
            return cls(interface, (), IPv4Network(ip))
        network = max(around, key=lambda subnet: subnet.ip == ip).network
        limited = () if ip.is_loopback else (str(_EVERYWHERE.broadcast_address),)
        return cls(interface, (str(network.broadcast_address), *limited), network)

    def covers(self, host: str) -> bool:
        return IPv4Address(host) in self.network
