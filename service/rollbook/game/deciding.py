"""From a command to its action's lines: the checks that every command meets, and then its own rule."""

from collections.abc import Mapping, Sequence

from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext, Decided
from rollbook.game.declarations import Declaration
from rollbook.game.operator import OPERATOR
from rollbook.game.past import History, known_game_action
from rollbook.game.permissions import require_role, require_table_dice
from rollbook.game.state import Member, State
from rollbook.game.totals import seen_total
from rollbook.systems.registry import require_installed
from rollbook_schemas.commands import Command, TakesTotal


def require_may_ask(state: State, member: Member, declaration: Declaration) -> None:
    """Refuses a kind of command that is not for this member or this session, whatever its fields are."""
    require_role(member, declaration.roles)
    require_installed(state.system)
    if declaration.action and declaration.system not in (None, state.system):
        rulebook, route = state.rulebook, declaration.action.route
        routes = [action.route for action in rulebook.actions]
        right = route if route in routes else f"{{{','.join(routes)}}}"
        detail = f"This session plays {rulebook.name}: use POST /v1/sessions/{state.id}/{rulebook.id}/{right}."
        raise Refusal(detail, Code.wrong_system)


def require_storage(state: State, member: Member, declaration: Declaration, log_bytes: int) -> None:
    """Refuses a command in a session that is full. It gives no size, which would tell players how much is hidden."""
    reserve = declaration.storage_reserve
    if reserve is not None and log_bytes >= state.storage_limit + reserve and member is not OPERATOR:
        detail = (
            "This session has reached its storage limit, which the server's operator can raise. "
            "It can still be read, exported and deleted."
        )
        raise Refusal(detail, Code.limit_reached)


def given_faces(declaration: Declaration, command: Command) -> Sequence[int] | None:
    """The faces that a command brings from the table, or None if it leaves its dice to the server."""
    action = declaration.action
    return action.faces_of(command) if action and action.faces_of else command.faces


def require_permitted(
    declaration: Declaration, context: CommandContext[Command], arguments: Mapping[str, object]
) -> None:
    """Refuses a command that its actor has no right to, whether or not the game would allow it."""
    require_may_ask(context.state, context.actor, declaration)
    if context.command.faces or (declaration.action and declaration.action.faces_of):
        require_table_dice(context.state, context.via or context.actor)
    if declaration.permit:
        declaration.permit(context, **arguments)


async def look_up_what_it_names(context: CommandContext[Command], history: History) -> None:
    command = context.command
    if command.cause:
        await known_game_action(context, history, command.cause, "a `cause`")
    if isinstance(command, TakesTotal) and command.total_of:
        context.total = await seen_total(context, history, command.total_of)


async def decide(
    declaration: Declaration, context: CommandContext[Command], history: History, arguments: Mapping[str, object]
) -> list[Decided]:
    """The actions that a command makes, which is nearly always one."""
    await look_up_what_it_names(context, history)
    if declaration.reads_history:
        result = await declaration.decide(context, history, **arguments)
    else:
        result = declaration.decide(context, **arguments)
    if isinstance(result[0], Decided):
        return list(result)
    return [Decided(context.fields, result, context.dice.finish())]  # `finish` refuses faces that nothing used
