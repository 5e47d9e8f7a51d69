"""Where a webhook may lead. A GM chooses the URL, and must not reach the server's own network with it.

Nothing here looks a name up or connects. No refusal quotes the URL, which may be a secret.
"""

import re
from collections.abc import Iterable
from ipaddress import IPv4Address, IPv6Address, ip_address, ip_network

import httpx

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.settings import Network

Address = IPv4Address | IPv6Address

# Written out, since `is_global` differs between Python's patch releases and lets several of these through.
_NOT_PUBLIC = tuple(
    map(
        ip_network,
        (
            *("0.0.0.0/8", "127.0.0.0/8", "169.254.0.0/16"),  # this host, and its link
            *("10.0.0.0/8", "172.16.0.0/12", "192.168.0.0/16", "100.64.0.0/10"),  # private, and a carrier's own
            *("192.0.0.0/24", "198.18.0.0/15", "224.0.0.0/3"),  # protocols, benchmarks, multicast and reserved
            *("192.0.2.0/24", "198.51.100.0/24", "203.0.113.0/24", "2001:db8::/32", "3fff::/20"),  # documentation
            *("192.88.99.0/24", "2002::/16", "2001::/23"),  # 6to4 and Teredo, which tunnel to any IPv4 address
            "168.63.129.16/32",  # Azure's services for the machine itself
        ),
    )
)
_GLOBAL_UNICAST = ip_network("2000::/3")
_NAT64 = ip_network("64:ff9b::/96")
_ISATAP = (b"\x00\x00\x5e\xfe", b"\x02\x00\x5e\xfe")  # under any prefix, a tunnel to the IPv4 address that follows

_NAME = re.compile(r"(?=.{1,254}\Z)(?:[a-z0-9_-]{1,63}\.)*(?P<last>[a-z0-9_-]{1,63})\.?")
_NUMBER = re.compile(r"\d+|0x[0-9a-f]*")


def is_public(address: Address) -> bool:
    if isinstance(address, IPv6Address):
        if address in _NAT64:  # how a server that has only IPv6 reaches the rest
            return is_public(IPv4Address(address.packed[12:]))
        if address not in _GLOBAL_UNICAST or address.packed[8:12] in _ISATAP:
            return False
    return not any(address in network for network in _NOT_PUBLIC)


def permitted(addresses: Iterable[Address], allowed: tuple[Network, ...]) -> list[Address]:
    """Those that are public or in an allowed network. An IPv4-mapped one is judged, and given, as IPv4."""
    plain = dict.fromkeys((isinstance(each, IPv6Address) and each.ipv4_mapped) or each for each in addresses)
    return [each for each in plain if is_public(each) or any(each in network for network in allowed)]


def host_of(url: httpx.URL) -> str:
    """A URL's host in ASCII, as DNS and TLS want it."""
    return url.raw_host.decode("ascii")


def fixed_addresses(host: str) -> list[Address] | None:
    """What a host stands for with no lookup: an address, or a name that RFC 6761 settles. None for any other."""
    match host.removesuffix(".").rpartition(".")[2]:
        case "localhost":
            return [ip_address("127.0.0.1"), ip_address("::1")]
        case "invalid":
            return []
    try:
        return [ip_address(host)]
    except ValueError:
        return None


def require_usable(text: str, allowed: tuple[Network, ...]) -> None:
    """Refuses a URL that is malformed, or that shows by itself that it leads where it may not."""
    if len(text) > limits.WEBHOOK_URL_CHARACTERS:
        raise _refusal(f"may have at most {limits.WEBHOOK_URL_CHARACTERS:,} characters")
    if re.search(r"[\s\\]", text.strip()):
        raise _refusal("may not hold a space or a backslash")
    try:
        url = httpx.URL(text.strip())
        host, _ = host_of(url), url.host  # the second fails on bad Punycode
    except (httpx.InvalidURL, ValueError):
        raise _refusal("can't be read as a URL") from None
    if url.scheme not in ("http", "https") or not host:
        raise _refusal("must begin with https:// or http://, and then a host")
    if url.userinfo:
        raise _refusal("may not hold a user name or a password")
    if url.port is not None and not 0 < url.port < 65536:
        raise _refusal("must have a port from 1 to 65535")
    if not _is_well_formed(host):
        raise _refusal("must have a host that is a name, or an IP address in its usual form")
    if (addresses := fixed_addresses(host)) and not permitted(addresses, allowed):
        raise _refusal("leads to an address that is not public. The operator can permit one with --webhook-allow")


def _is_well_formed(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        # Resolvers read a host such as 127.1 or 0x7f000001 as an address.
        return bool((name := _NAME.fullmatch(host)) and not _NUMBER.fullmatch(name["last"]))
    return "%" not in host  # a zone names one of the server's own links


def _refusal(fault: str) -> Refusal:
    return Refusal(f"`url` {fault}.", Code.invalid_request, field="url")
