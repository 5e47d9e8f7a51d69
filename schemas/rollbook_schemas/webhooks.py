"""Webhooks, with which the server posts a session's events to a URL."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_schemas.base import Value
from rollbook_schemas.commands import PublicCommand
from rollbook_schemas.events import Event
from rollbook_schemas.fields import Time, about
from rollbook_schemas.play import EventData
from rollbook_schemas.views import ActionReply

WebhookFormat = Literal["standard", "discord"]
WebhookAudience = Literal["public", "gm"]
WebhookStatus = Literal["active", "retrying", "paused", "stopped"]

_Url = Annotated[str, Meta(description="Where to post. It is in no event", examples=["https://tabletop.invalid/rolls"])]
_Types = Annotated[
    tuple[Annotated[str, Meta(max_length=200)], ...],
    Meta(min_length=1, max_length=100, description="The event types to send; by default all"),
]


class AddWebhook(PublicCommand, tag="webhook.add"):
    """Has the server post the session's events to a URL, from now on. The secret is shown only in this reply."""

    url: _Url
    format: Annotated[WebhookFormat, about("Signed events for a program, or messages for a Discord channel")]
    audience: Annotated[WebhookAudience, about("What a spectator sees, or all that a GM does")] = "public"
    types: _Types | None = None


class RemoveWebhook(PublicCommand, tag="webhook.remove"):
    """Ends a webhook. What it has not yet delivered is not sent."""


class ResumeWebhook(PublicCommand, tag="webhook.resume"):
    """Has a webhook that is paused or stopped deliver again, from where it was."""


class WebhookAdded(EventData, tag="webhook.added"):
    """A GM added a webhook. Its URL and its secret are in no event."""

    webhook: str
    format: WebhookFormat
    audience: WebhookAudience
    types: tuple[str, ...] | None


class WebhookRemoved(EventData, tag="webhook.removed"):
    """A GM ended a webhook."""

    webhook: str


class WebhookResumed(EventData, tag="webhook.resumed"):
    """A GM or the operator had a webhook deliver again."""

    webhook: str


class WebhookView(Value):
    """A webhook, and how its delivery stands."""

    id: str
    format: WebhookFormat
    audience: WebhookAudience
    types: tuple[str, ...] | None
    by: Annotated[str, Meta(description="The GM who added it. It ends if they are removed or demoted")]
    host: Annotated[
        str, Meta(description="Its URL's host, or empty if it can't be decrypted. The rest of a URL may be a secret")
    ]
    status: WebhookStatus
    position: Annotated[int, Meta(description="The `seq` up to which events are delivered or passed over")]
    lag: Annotated[int, Meta(description="How many events the log has after `position`")]
    last_error: Annotated[str, Meta(description="Why the latest failure failed, even if delivery has gone on")] | None
    last_error_at: Time | None
    retry_at: Annotated[Time, about("When it is tried again, while it is `retrying`")] | None


class WebhookList(Value):
    """A session's webhooks, oldest first."""

    items: list[WebhookView]


class WebhookReply(ActionReply):
    """An action that added a webhook. The secret is shown only here, and is empty if an `external_id` repeats it."""

    id: str
    secret: str


class WebhookData(Value):
    """An event, and the id of its session."""

    session: str
    event: Event


class WebhookPayload(Value):
    """What a `standard` webhook posts. `type` and `timestamp` are the event's `data.type` and `at`."""

    type: str
    timestamp: Time
    data: WebhookData
