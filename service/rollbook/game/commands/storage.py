"""The operator gives a session another storage limit. It is in the log, so that every server decides by it at once."""

from msgspec.structs import replace

from rollbook import limits
from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.secrets import GMS
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook_schemas.hosting import SetStorageLimit, StorageLimitSet
from rollbook_schemas.rewinds import Line


@declare(None, StorageLimitSet)
def set_storage_limit(context: CommandContext[SetStorageLimit]) -> list[Line]:
    """Logs the new limit, for the GMs alone: a size would tell players how much is hidden."""
    limit = context.command.limit
    words = f"sets the session's storage limit to {limit or limits.STORAGE_BYTES:,} bytes"
    return [context.line(StorageLimitSet(limit), words, audience=GMS)]


@effect
def _set(state: State, event: StorageLimitSet, _: Origin) -> State:
    return replace(state, own_storage_limit=event.limit)
