"""Which network addresses a request may go to."""

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

NAT64 = ip_network("64:ff9b::/96")


def resolve(host: str) -> list[str]:
    return list(
        dict.fromkeys(str(info[4][0]) for info in socket.getaddrinfo(host, 0, type=socket.SOCK_STREAM))
    )


def is_loopback(host: str) -> bool:
    """Tell without a look-up, which would itself leave the machine."""
    try:
        return host == "localhost" or _unwrapped(host).is_loopback
    except ValueError:
        return False


def is_allowed(address: str, *, trusted: bool) -> bool:
    """The operator may name private servers, but not the link-local ones that hold a cloud's secrets."""
    ip = _unwrapped(address)
    if ip.is_link_local or ip.is_multicast or ip.is_unspecified:
        return False
    return trusted or (ip.is_global and not ip.is_reserved and not getattr(ip, "is_site_local", False))


def _unwrapped(address: str) -> IPv4Address | IPv6Address:
    """An IPv4 address can travel inside an IPv6 one."""
    ip = ip_address(address)
    if isinstance(ip, IPv4Address):
        return ip
    if ip in NAT64:
        return IPv4Address(ip.packed[-4:])
    return ip.ipv4_mapped or ip.sixtofour or ip
