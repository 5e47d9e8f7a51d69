"""Actions that a caller names with an id of their own, so that several clients can report one thing once."""

from collections.abc import Mapping
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.declarations import Declaration
from rollbook.game.past import History, PastAction
from rollbook.game.state import State
from rollbook_schemas.commands import Command
from rollbook_schemas.events import CharacterCreated
from rollbook_schemas.rewinds import ActionRevised, Rewind


async def action_named(state: State, history: History, external_id: str) -> PastAction | None:
    """The action that holds this id. A void creation gives its id up, so that the character can be made again."""
    named = await history.by_external_id(external_id)
    if named and named.status == "void" and isinstance(named.first.data, CharacterCreated):
        restored = (each for each in state.characters.values() if each.external_id == external_id)
        holder = next(restored, None)
        return await history.action(holder.created) if holder else None
    return named


def require_repeat(
    declaration: Declaration, context: CommandContext[Command], arguments: Mapping[str, object], first: PastAction
) -> None:
    """Refuses a command whose `external_id` is that of `first`, unless it asks for the same again."""
    # Only who may read the first command is told whether theirs is the same, or they could guess at it.
    may_know = first.first.actor == context.actor.id or context.viewer.sees(first.audience(first.first))
    is_member = context.actor.id in context.state.members  # one who is only joining has seen nothing yet
    if not (is_member and may_know and _is_same(declaration, context.command, arguments, first)):
        detail = "This `external_id` already names another action in this session."
        raise Refusal(detail, Code.external_id_taken, field="external_id")


def _is_same(declaration: Declaration, command: Command, arguments: Mapping[str, object], first: PastAction) -> bool:
    hidden = (each.data.ruling for each in first.entries[1:2] if isinstance(each.data, ActionRevised))
    fields: dict[str, Any] = dict(next(hidden, None) or first.first.command)
    if any(fields.pop(name, None) != value for name, value in arguments.items()):
        return False
    roll, action = first.first.roll, declaration.action
    if "faces" not in fields and roll and roll.source == "table" and not (action and action.faces_of):
        fields["faces"] = [die.face for die in roll.dice]
    try:
        earlier = msgspec.convert(
            fields | {name: getattr(command, name) for name in declaration.unlogged}, type(command)
        )
    except msgspec.ValidationError:  # it is of another type
        return False
    return _essence(command) == _essence(earlier)


def _essence(command: Command) -> Command:
    """The command without the fields that may differ in a repeat of it."""
    beside_the_point = {"entropy", "note", "meta", "happened_at"} & set(command.__struct_fields__)
    if isinstance(command, Rewind):
        command = replace(command, plan=None, disputes=())
    return replace(command, faces=command.faces or None, **dict.fromkeys(beside_the_point))
