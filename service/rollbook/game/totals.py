"""The total of an earlier roll, for a command that names it in `total_of`."""

from collections.abc import Sequence

from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.past import History, not_found, require_game_action
from rollbook.game.secrets import widest
from rollbook.systems import HasTotal, Total
from rollbook_schemas.commands import Command
from rollbook_schemas.events import Entry
from rollbook_schemas.rewinds import ActionRevised, Line


def total_of(action: int, events: Sequence[Line | Entry], audience: str) -> Total:
    """The total of the action that has these events, which is its first one's."""
    if not events:
        raise Refusal(f"Action {action}, whose total it takes, is void.", Code.invalid_target)
    if not isinstance(first := events[0].data, HasTotal) or first.total is None:
        raise Refusal(f"Action {action} has no total.", Code.invalid_target, field="total_of")
    return Total(action, audience, first.total)


async def seen_total(context: CommandContext[Command], history: History, seq: int) -> Total:
    """The total as it now stands, if the actor sees it."""
    past = await history.action(seq)
    accounts: list[tuple[Sequence[Line | Entry], str]] = [(past.entries, past.audience(past.first))]
    for rewind in await history.revisions(past.number) if past.status == "rejudged" else ():
        accounts += [
            (revised.after.events, rewind.audience(entry))
            for entry in rewind.entries
            # Only an account that has the action's first event has its command.
            if isinstance(revised := entry.data, ActionRevised) and revised.after.command and revised.after.events
        ]
    events = accounts[-1][0]
    audience = widest(*(told_to for told, told_to in accounts if told[0].data == events[0].data))
    if not context.viewer.sees(audience):
        raise not_found(seq)
    require_game_action(context, past, "a `total_of`")
    return total_of(past.number, events, audience)
