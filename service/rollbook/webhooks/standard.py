"""The `standard` format: each event as JSON, signed as Standard Webhooks lays down."""

import hmac
import time
from base64 import b64decode, b64encode
from collections.abc import AsyncGenerator

import httpx
import msgspec
from msgspec import Struct

from rollbook.sessions.visible import as_events
from rollbook.sessions.webhook_log import WebhookLog
from rollbook.webhooks.formats import EXPECTED_EVENTS, Message, seconds
from rollbook.webhooks.sending import Answer, Post
from rollbook_schemas.webhooks import WebhookData, WebhookPayload


class _Data(Struct):
    type: str


class _Outline(Struct):
    """The part of an event that can be read without its rulebook."""

    at: str
    data: _Data


class Standard:
    """The format for programs: one signed message for each event."""

    final_statuses: tuple[int, ...] = (410,)
    refusing_statuses: tuple[int, ...] = ()  # a program is owed every event, and can be mended

    async def messages(self, source: WebhookLog, after: int) -> AsyncGenerator[Message, None]:
        async for page in source.log.pages(after, expected=EXPECTED_EVENTS, types=source.webhook.types):
            for row, event in zip(page, as_events(page), strict=True):
                outline = msgspec.json.decode(row.body, type=_Outline)
                payload = WebhookPayload(outline.data.type, outline.at, WebhookData(source.log.session_id, event))
                # By its hash: after a restore another event may have its `seq`, and would be taken for a repeat.
                yield Message(f"{source.webhook.id}_{row.hash[:16].hex()}", row.seq, msgspec.json.encode(payload))

    def post(self, message: Message, url: str, secret: str) -> Post:
        now, key = str(int(time.time())), b64decode(secret.removeprefix("whsec_"))
        signature = b64encode(hmac.digest(key, f"{message.id}.{now}.".encode() + message.body, "sha256")).decode()
        headers = {"webhook-id": message.id, "webhook-timestamp": now, "webhook-signature": f"v1,{signature}"}
        return Post(httpx.URL(url), headers, message.body)

    def wait(self, answer: Answer) -> float:
        return 0 if httpx.codes.is_success(answer.status) else seconds(answer.headers.get("retry-after"))
