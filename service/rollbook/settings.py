"""What the operator sets. Each has a flag and a `ROLLBOOK_…` variable."""

from dataclasses import dataclass, field
from ipaddress import IPv4Network, IPv6Network

Network = IPv4Network | IPv6Network

DEFAULT_RATE_LIMIT = 200


@dataclass(frozen=True)
class Settings:
    """What a serving process needs, once the database is up and the signing key is read."""

    database_url: str = field(repr=False)
    signing_key: bytes = field(repr=False)
    admin_key: str | None = field(default=None, repr=False)
    rate_limit: int = DEFAULT_RATE_LIMIT  # requests a second; 0 is off
    webhook_allow: tuple[Network, ...] = ()
    is_open: bool = False  # with no operator key, callers beyond this machine may open sessions too
