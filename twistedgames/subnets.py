"""The IPv4 networks that this host is on, which is where a broadcast can go or come from."""

from ipaddress import IPv4Interface

import ifaddr

# A longer prefix leaves no address for broadcasts.
_LONGEST_PREFIX = 30


def local_subnets() -> list[IPv4Interface]:
    return [
        IPv4Interface((ip.ip, ip.network_prefix))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and 0 < ip.network_prefix <= _LONGEST_PREFIX
    ]
