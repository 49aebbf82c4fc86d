"""Peers' addresses, which are IP addresses as text, or `local` on a UNIX socket."""

from collections.abc import Iterable
from functools import lru_cache
from ipaddress import IPv4Address, IPv4Network, IPv6Address, IPv6Network, ip_address, ip_network
from typing import TypeAlias

Network: TypeAlias = IPv4Network | IPv6Network

LOCAL = "local"
LOOPBACK = (ip_network("127.0.0.0/8"), ip_network("::1"))


@lru_cache(256)
def parse(address: str) -> IPv4Address | IPv6Address | None:
    try:
        ip = ip_address(address.partition("%")[0])
    except ValueError:
        return None
    return (ip.ipv4_mapped or ip) if isinstance(ip, IPv6Address) else ip


def within(address: str, networks: Iterable[Network]) -> bool:
    """A UNIX socket counts as 127.0.0.1."""
    ip = parse("127.0.0.1" if address == LOCAL else address)
    return ip is not None and any(ip in network for network in networks)


def address_block(address: str) -> str:
    """What a limit by address counts as one. Whoever has an IPv6 address has its whole /64."""
    if isinstance(ip := parse(address), IPv6Address):
        return f"{IPv6Address(int(ip) >> 64 << 64)}/64"
    return address if ip is None else str(ip)


def behind_proxies(peer: str, forwarded_for: Iterable[str], proxies: Iterable[Network]) -> str:
    """The client's address. Each proxy adds at the right; a client can write the rest itself."""
    for hop in reversed(",".join(forwarded_for).split(",")):
        if not within(peer, proxies) or (ip := parse(hop.strip())) is None:
            break
        peer = str(ip)
    return peer
