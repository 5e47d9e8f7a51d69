"""What a webhook's delivery is given."""

from msgspec import Struct

from rollbook.game.secrets import GMS, PUBLIC, Viewer
from rollbook.game.state import Webhook
from rollbook.sessions.cache import CachedState
from rollbook.sessions.visible import VisibleLog
from rollbook.store.database import Sql


class WebhookLog(Struct, frozen=True):
    """A webhook, and the log as its audience sees it. The log ends at a head at which the webhook had not ended."""

    webhook: Webhook
    log: VisibleLog


def webhook_log(sql: Sql, cached: CachedState, webhook_id: str) -> WebhookLog | None:
    """The log as a webhook may see it, or None if the webhook has ended."""
    if not (webhook := cached.state.webhooks.get(webhook_id)):
        return None
    viewer = Viewer(GMS if webhook.audience == "gm" else PUBLIC, cached.state)
    return WebhookLog(webhook, VisibleLog(sql, cached, viewer))
