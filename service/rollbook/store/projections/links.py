"""Which actions follow from which: by naming one as their `cause`, or by acting on its roll (`of`)."""

from collections.abc import Collection, Iterator
from typing import Literal, NamedTuple

from rollbook.game.rewinds.timeline import acts_on
from rollbook.proof.chained import ChainedAction
from rollbook.store.database import Sql
from rollbook.store.projection import Projection
from rollbook_schemas.rewinds import ActionRevised


class _Link(NamedTuple):
    target: int
    action: int
    link: str


def _rows(action: ChainedAction) -> Iterator[_Link]:
    if cause := action.entries[0].command.get("cause"):
        yield _Link(cause, action.number, "cause")
    if roll := acts_on(action.entries):
        yield _Link(roll, action.number, "of")
    for entry in action.entries:  # an amendment may move an action to another roll
        if isinstance(event := entry.data, ActionRevised) and (roll := acts_on(event.after.events)):
            yield _Link(roll, event.target, "of")


LINKS = Projection("links", _Link, key=("target", "action", "link"), version=1, rows=_rows)


async def acting_on(sql: Sql, session_id: str, rolls: Collection[int]) -> list[int]:
    """The actions that act on any of these rolls, or once did."""
    query = "SELECT action FROM links WHERE session_id = $1 AND target = ANY ($2) AND link = 'of'"
    return [row["action"] for row in await sql.fetch(query, session_id, list(rolls))]


async def following(sql: Sql, session_id: str, first: int, last: int) -> list[tuple[int, Literal["cause", "of"]]]:
    """The actions that follow from any event in this range, and how."""
    query = "SELECT action, link FROM links WHERE session_id = $1 AND target BETWEEN $2 AND $3 ORDER BY action, link"
    return [(action, link) for action, link in await sql.fetch(query, session_id, first, last)]
