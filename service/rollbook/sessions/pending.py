"""A command on its way to the log, and what comes back."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import Any

from msgspec import Struct

from rollbook.errors import Code, Refusal
from rollbook.game.declarations import Committed, Declaration
from rollbook.game.evolve import whom_they_change
from rollbook.game.secrets import Viewer
from rollbook.game.state import Member, State
from rollbook.game.views import member_view, session_view
from rollbook.proof.chained import ChainedAction
from rollbook.sessions.visible import as_events
from rollbook.store.credentials import Receipt
from rollbook.store.log import rows_of
from rollbook.store.webhook_cipher import WebhookCipher
from rollbook.systems.rulebook import tag_of
from rollbook_schemas.commands import Command
from rollbook_schemas.views import ActionReply, OpenedSession


class IdempotencyKey(Struct, frozen=True):
    """An `Idempotency-Key`, hashed, and a digest of the request that came with it."""

    key: bytes
    fingerprint: bytes

    def require_same(self, receipt: Receipt) -> None:
        if receipt.fingerprint != self.fingerprint:
            detail = "This Idempotency-Key was used for another request. Use a new key for each new action."
            raise Refusal(detail, Code.idempotency_key_reused)


@dataclass(slots=True)
class PendingCommand:
    """A parsed command, waiting in the session's queue."""

    declaration: Declaration
    command: Command
    fields: dict[str, Any]  # as they were sent, with what the path names
    arguments: Mapping[str, object] = field(default_factory=dict)  # for the declaration's `decide`
    key: IdempotencyKey | None = None
    if_match: Collection[str] | None = None
    cipher: WebhookCipher | None = None  # for a command that adds a webhook

    def stored_command(self) -> dict[str, Any]:
        """The command as its first event holds it.

        `faces` are left to the event's `roll`. A hidden `visibility` stays, since the event's own may be narrower.
        """
        fields = self.fields | {"type": tag_of(self.command)}
        for name in ("faces", *self.declaration.unlogged):
            fields.pop(name, None)
        if self.command.visibility == "public":
            fields.pop("visibility", None)
        return fields


class Repeat(Struct, frozen=True):
    """The answer to a command whose `external_id` shows that it was done before."""

    action: int


class CommandResult(Struct, frozen=True):
    """A committed action, for the caller who asked for it."""

    action: ChainedAction
    actor: Member
    today: State  # later than the action if this answers a retry
    credential: str = ""  # the token, code or signing secret that it issued

    def reply(self, declaration: Declaration) -> ActionReply:
        action, viewer = self.action, Viewer.of(self.actor, self.today)
        rows = viewer.only_seen(rows_of(action))
        changes = viewer.changes(action.before, action.after, among=whom_they_change(action.entries))
        reply = ActionReply(action.number, as_events(rows), [each.after for each in changes if each.after], action.head)
        if not declaration.reply:
            return reply
        events = [entry.data for entry in viewer.only_seen(action.entries)]
        return declaration.reply(reply, Committed(events, action.after, self.credential))

    def opened_session(self) -> OpenedSession:
        session = session_view(Viewer.of(self.actor, self.today), self.action.head, self.action.after)
        return OpenedSession(session, member_view(self.actor), self.credential)
