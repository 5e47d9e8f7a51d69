"""Tells a request from this machine from one that a proxy or a tunnel passed on. Both arrive on loopback."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from rollbook.api.requests import Request

_PROXY_HEADERS = ("forwarded", "via", "x-forwarded-", "x-real-ip", "cf-connecting-ip", "true-client-ip")


def is_forwarded(request: Request) -> bool:
    has_proxy_header = any(name.startswith(_PROXY_HEADERS) for name in request.headers)
    # A bare `proxy_pass` in nginx adds no header and rewrites `Host`, but speaks HTTP/1.0.
    is_bare_nginx = request.scope["http_version"] in ("1", "1.0")
    return has_proxy_header or is_bare_nginx or not _names_this_machine(request.headers.get("host", ""))


def _names_this_machine(host: str) -> bool:
    try:
        name = (urlsplit(f"//{host}").hostname or "").removesuffix(".")
        return name == "localhost" or name.endswith(".localhost") or ip_address(name).is_loopback
    except ValueError:
        return False
