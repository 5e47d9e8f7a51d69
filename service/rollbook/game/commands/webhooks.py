"""Which webhooks a session has. Their URLs and secrets are kept beside the log, and `rollbook.webhooks` delivers."""

from msgspec.structs import asdict, replace

from rollbook import limits
from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.game.context import CommandContext
from rollbook.game.declarations import Committed, core_effects, declare, effect
from rollbook.game.state import State, Webhook, new_id
from rollbook.systems import Origin
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import ActionReply
from rollbook_schemas.webhooks import (
    AddWebhook,
    RemoveWebhook,
    ResumeWebhook,
    WebhookAdded,
    WebhookRemoved,
    WebhookReply,
    WebhookResumed,
)


def webhook_id(state: State, action: int) -> str:
    return new_id("w", state.id, action)


def _with_secret(reply: ActionReply, committed: Committed) -> WebhookReply:
    return WebhookReply(**asdict(reply), id=webhook_id(committed.state, reply.action), secret=committed.credential)


def _in_words(webhook: Webhook | WebhookAdded) -> str:
    kind = "Discord feed" if webhook.format == "discord" else "webhook"
    return f"a {kind} of {'public events' if webhook.audience == 'public' else 'public and hidden events'}"


def _named(state: State, id_: str) -> Webhook:
    if not (webhook := state.webhooks.get(id_)):
        raise Refusal("The session has no webhook with that id. GET /webhooks lists them.", Code.not_found)
    return webhook


def _require_known(state: State, types: tuple[str, ...]) -> None:
    known = [tag_of(shape) for shape in (*core_effects(), *state.rulebook.events)]
    for each in types:
        if each not in known:
            detail = f"This session has no events of the type '{each}'.{did_you_mean(each, known)}"
            raise Refusal(detail, Code.invalid_request, field="types")


@declare("POST /webhooks", WebhookAdded, tag="Webhooks", issues="webhook", unlogged=("url",), reply=_with_secret)
def add_webhook(context: CommandContext[AddWebhook]) -> list[Line]:
    state, command = context.state, context.command
    _require_known(state, command.types or ())
    if len(state.webhooks) >= limits.WEBHOOKS:
        raise Refusal(f"A session has at most {limits.WEBHOOKS} webhooks; end one first.", Code.limit_reached)
    added = WebhookAdded(webhook_id(state, context.action), command.format, command.audience, command.types)
    return [context.line(added, f"adds {_in_words(added)}")]


@effect
def _added(state: State, event: WebhookAdded, origin: Origin) -> State:
    webhook = Webhook(event.webhook, event.format, event.audience, event.types, origin.actor, origin.action)
    return replace(state, webhooks=state.webhooks | {webhook.id: webhook})


@declare("DELETE /webhooks/{webhook}", WebhookRemoved, tag="Webhooks", storage_reserve=None)
def remove_webhook(context: CommandContext[RemoveWebhook], webhook: str) -> list[Line]:
    return [context.line(WebhookRemoved(webhook), f"ends {_in_words(_named(context.state, webhook))}")]


@effect
def _removed(state: State, event: WebhookRemoved, _: Origin) -> State:
    return replace(state, webhooks={id_: each for id_, each in state.webhooks.items() if id_ != event.webhook})


@declare("POST /webhooks/{webhook}/resumption", WebhookResumed, tag="Webhooks")
def resume_webhook(context: CommandContext[ResumeWebhook], webhook: str) -> list[Line]:
    return [context.line(WebhookResumed(webhook), f"resumes {_in_words(_named(context.state, webhook))}")]


@effect
def _resumed(state: State, event: WebhookResumed, origin: Origin) -> State:
    webhook = replace(state.webhooks[event.webhook], paused=False, resumed=origin.action)
    return replace(state, webhooks=state.webhooks | {webhook.id: webhook})
