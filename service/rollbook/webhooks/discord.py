"""The `discord` format: each action as one message in a channel."""

import re
from collections.abc import AsyncGenerator
from contextlib import suppress
from importlib.metadata import version

import httpx
import msgspec
from msgspec import Struct

from rollbook.sessions.webhook_log import WebhookLog
from rollbook.webhooks.discord_text import ActionText
from rollbook.webhooks.formats import EXPECTED_EVENTS, Message, seconds
from rollbook.webhooks.sending import Answer, Post

_SUPPRESS_EMBEDS = 4
_ANY_VERSION = re.compile(r"/api(/v\d+)?/webhooks/", re.IGNORECASE)
# Discord requires this form. The address stands for a home page, which the project does not have.
_HEADERS = {"user-agent": f"DiscordBot (https://rollbook.invalid, {version('rollbook')})"}


class _RateLimited(Struct):
    retry_after: float


def _message(text: ActionText) -> Message:
    body = {"content": text.content(), "allowed_mentions": {"parse": []}, "flags": _SUPPRESS_EMBEDS}
    return Message(str(text.action), text.last_seq, msgspec.json.encode(body))


class Discord:
    """The format for a Discord channel: the log's text, for people."""

    final_statuses: tuple[int, ...] = (401, 404, 410)  # its token is wrong, or it was deleted
    refusing_statuses: tuple[int, ...] = (400,)  # such as for a word that its filters block

    async def messages(self, source: WebhookLog, after: int) -> AsyncGenerator[Message, None]:
        text = None
        async for page in source.log.pages(after, expected=EXPECTED_EVENTS, types=source.webhook.types):
            for row in page:
                if text and text.action != row.action:
                    yield _message(text)
                    text = None
                text = text or ActionText(source, row)
                text.add(row)
        if text:
            yield _message(text)

    def post(self, message: Message, url: str, secret: str) -> Post:
        # The URL that Discord gives has no version, and so means one whose `retry_after` is in milliseconds.
        pasted = httpx.URL(url)
        versioned = pasted.copy_with(path=_ANY_VERSION.sub("/api/v10/webhooks/", pasted.path, count=1))
        # Without `wait`, Discord reports success for a message that it has not saved.
        return Post(versioned.copy_set_param("wait", "true"), _HEADERS, message.body)

    def wait(self, answer: Answer) -> float:
        with suppress(ValueError, RecursionError):
            return seconds(msgspec.json.decode(answer.body, type=_RateLimited).retry_after)
        is_used_up = answer.headers.get("x-ratelimit-remaining") == "0"
        return seconds(answer.headers.get("x-ratelimit-reset-after" if is_used_up else "retry-after"))
