"""Webhooks."""

from rollbook.api.routes import Routes
from rollbook.api.service import Service
from rollbook.game.permissions import GM
from rollbook.sessions.reading import ReadContext
from rollbook.webhooks.addresses import require_usable
from rollbook.webhooks.listing import webhook_views
from rollbook_schemas.webhooks import AddWebhook, WebhookList

routes = Routes("Webhooks", "Events posted to a program or a Discord channel: in order, and at least once.")


@routes.read("/webhooks", who=GM, is_cacheable=False)  # delivery moves on while the log stands still
async def list_webhooks(service: Service, reader: ReadContext) -> WebhookList:
    """Lists the webhooks, with their lag and last error."""
    return WebhookList(await webhook_views(service.sessions.database, reader.log, service.webhook_cipher))


async def _require_usable_url(service: Service, command: AddWebhook) -> None:
    require_usable(command.url, service.webhook_allow)


routes.checks[AddWebhook] = _require_usable_url
