"""The event that follows a restore of the database."""

from msgspec.structs import replace

from rollbook.game.commands.deletions import announcement
from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.secrets import GMS
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook_schemas.deletions import DeletionAnnounced
from rollbook_schemas.restores import NoteRestore, SessionRestored
from rollbook_schemas.rewinds import Line


@declare(None, SessionRestored, DeletionAnnounced)
def note_restore(context: CommandContext[NoteRestore]) -> list[Line]:
    """Logs a restore, for the GMs alone: its nonce may be that of a hidden roll that was lost."""
    text = (
        f"The server's database was restored, and anything after event {context.action - 1} is lost. "
        "Check the members and invitations: those that were removed or replaced since then work again"
    )
    if context.state.webhooks:
        text += ". The webhooks are paused until a GM resumes them"
    lines = [Line(SessionRestored(), text, GMS)]
    if context.state.erases_at:  # what was lost may have called the deletion off
        lines.append(announcement(context, "After a restore of the server, the session's deletion waits anew"))
    return lines


@effect
def _restored(state: State, event: SessionRestored, _: Origin) -> State:
    return replace(state, webhooks={id_: replace(each, paused=True) for id_, each in state.webhooks.items()})
