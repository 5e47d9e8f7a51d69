"""A GM deletes the session. That could destroy evidence, so the table is told and has time to save the log."""

from msgspec.structs import asdict, replace

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.declarations import Committed, declare, effect
from rollbook.game.secrets import PUBLIC
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook_schemas.commands import Command
from rollbook_schemas.deletions import (
    CancelDeletion,
    DeleteSession,
    DeletionAnnounced,
    DeletionCancelled,
    DeletionReply,
)
from rollbook_schemas.rewinds import Line
from rollbook_schemas.views import ActionReply


def announcement(context: CommandContext[Command], why: str) -> Line:
    """The event that starts the wait. Its text begins with `why`."""
    erases_at = context.time(limits.DELETION_SECONDS)
    text = f"{why}. It will be erased on {erases_at[:10]} at {erases_at[11:16]} UTC: download your archive before then"
    return Line(DeletionAnnounced(erases_at), text, PUBLIC)


def _with_time(reply: ActionReply, committed: Committed) -> DeletionReply:
    return DeletionReply(**asdict(reply), erases_at=committed.state.erases_at or "")


@declare("DELETE", DeletionAnnounced, tag="Sessions", status=202, reply=_with_time, storage_reserve=None)
def delete_session(context: CommandContext[DeleteSession]) -> list[Line]:
    context.state.require_no_deletion("it can't be deleted again")
    return [announcement(context, f"{context.actor.name} deletes the session")]


@effect
def _announced(state: State, event: DeletionAnnounced, _: Origin) -> State:
    return replace(state, erases_at=event.erases_at)


@declare(
    "POST /deletion-cancellations", DeletionCancelled, tag="Sessions", storage_reserve=limits.STORAGE_RESERVE_BYTES
)
def cancel_deletion(context: CommandContext[CancelDeletion]) -> list[Line]:
    if not context.state.erases_at:
        raise Refusal("The session is not being deleted.", Code.nothing_to_change)
    return [context.line(DeletionCancelled(), "calls off the session's deletion")]


@effect
def _cancelled(state: State, event: DeletionCancelled, _: Origin) -> State:
    return replace(state, erases_at=None)
