"""What a process's requests share."""

from dataclasses import dataclass

from rollbook.api.rate_limits import RateLimiter
from rollbook.proof.checkpoints import Signer
from rollbook.sessions.registry import SessionRegistry
from rollbook.settings import Network
from rollbook.store.webhook_cipher import WebhookCipher


@dataclass(frozen=True)
class Service:
    """A process's sessions, keys and settings, which every handler can ask for."""

    sessions: SessionRegistry
    signer: Signer
    admin_key: str | None
    limiter: RateLimiter | None
    webhook_allow: tuple[Network, ...]
    is_open: bool
    webhook_cipher: WebhookCipher
