"""What a webhook's format decides: the messages, how one is posted, and what a receiver's answer asks for."""

import math
from collections.abc import AsyncGenerator
from typing import NamedTuple, Protocol

from rollbook import limits
from rollbook.sessions.webhook_log import WebhookLog
from rollbook.webhooks.sending import Answer, Post

EXPECTED_EVENTS = 50  # read at once, so that a long backlog is not read whole for each attempt


class Message(NamedTuple):
    """One request's body."""

    id: str
    position: int  # the webhook's, once this is delivered
    body: bytes


class Format(Protocol):
    """How a webhook's events become messages."""

    final_statuses: tuple[int, ...]  # the answers that stop a webhook for good
    refusing_statuses: tuple[int, ...]  # those that one message would get again and again, so it is passed over

    def messages(self, source: WebhookLog, after: int) -> AsyncGenerator[Message, None]:
        """The messages to deliver, in order, up to the log's head."""

    def post(self, message: Message, url: str, secret: str) -> Post:
        """The request for one attempt."""

    def wait(self, answer: Answer) -> float:
        """The seconds that the receiver wants before the next request."""


def seconds(said: str | float | None) -> float:
    """A wait that a receiver named, within bounds. It is 0 unless that is a number."""
    try:
        number = float(said or 0)
    except ValueError:
        return 0
    return 0 if math.isnan(number) else min(max(number, 0), limits.WEBHOOK_RETRY_SECONDS)
