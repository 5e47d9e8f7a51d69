"""The first thing that happens to a session whose database was restored."""

from rollbook.game.commands.restores import note_restore
from rollbook.game.operator import OPERATOR
from rollbook.sessions.cache import CachedState
from rollbook.sessions.callers import Actor, Operator
from rollbook.sessions.draft import Draft
from rollbook.sessions.pending import PendingCommand
from rollbook.store import restores
from rollbook.store.append import append_alone
from rollbook.store.database import Sql
from rollbook.systems.registry import installed
from rollbook_schemas.restores import NoteRestore


async def log_restore(transaction: Sql, restored: CachedState) -> CachedState:
    """Appends `session.restored`, which uses up the nonce that players may know. The head must be locked."""
    if restored.state.system not in installed():  # nobody can act until it is, and no webhook delivers
        return restored
    draft = Draft(transaction, restored)
    await draft.add(PendingCommand(note_restore, NoteRestore(), {}), Actor(OPERATOR), Operator.name)
    await restores.mark_logged(transaction, restored.state.id)
    await append_alone(transaction, draft.to_append())
    return CachedState(draft.tip, draft.state)
