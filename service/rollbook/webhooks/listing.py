"""A session's webhooks as a GM is shown them: no secret, and no more of a URL than its host."""

from datetime import datetime

import httpx

from rollbook.sessions.visible import VisibleLog
from rollbook.store.database import Sql
from rollbook.store.webhook_cipher import UNDECRYPTABLE, Undecryptable, WebhookCipher
from rollbook.store.webhooks import Progress, progress
from rollbook.webhooks.addresses import host_of
from rollbook_schemas.webhooks import WebhookStatus, WebhookView


def _written(time: datetime | None) -> str | None:
    return time.isoformat(timespec="milliseconds").replace("+00:00", "Z") if time else None


def _status(row: Progress, resumed: int, *, is_paused: bool) -> WebhookStatus:
    is_current = row.checked >= resumed  # otherwise delivery has yet to hear that it was resumed
    if row.stopped and is_current:
        return "stopped"
    if is_paused:
        return "paused"
    return "retrying" if row.failures and is_current else "active"


async def webhook_views(sql: Sql, log: VisibleLog, cipher: WebhookCipher) -> list[WebhookView]:
    rows, views = await progress(sql, log.session_id), []
    for webhook in log.webhooks():
        if not (row := rows.get(webhook.id)):  # it has ended since the head was read
            continue
        status: WebhookStatus
        try:
            host = host_of(httpx.URL(cipher.decrypt(row.url, webhook.id)))
            status, error = _status(row, webhook.resumed, is_paused=webhook.paused), row.last_error
        except Undecryptable:
            host, status, error = "", "stopped", UNDECRYPTABLE
        view = WebhookView(
            id=webhook.id,
            format=webhook.format,
            audience=webhook.audience,
            types=webhook.types,
            by=webhook.by,
            host=host,
            status=status,
            position=row.position,
            lag=max(log.head.seq - row.position, 0),
            last_error=error,
            last_error_at=_written(row.last_error_at),
            retry_at=_written(row.due_at) if status == "retrying" else None,
        )
        views.append(view)
    return views
