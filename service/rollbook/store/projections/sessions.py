"""Each session's settings and shared state."""

from collections.abc import Iterator
from operator import attrgetter
from typing import NamedTuple

from rollbook.game.views import member_view
from rollbook.proof.chained import ChainedAction
from rollbook.store.projection import Projection
from rollbook.store.rows import Json, as_json


class _Session(NamedTuple):
    system: str
    name: str
    options: Json
    dialect: str | None
    table_dice: str
    sitting: int
    closed: bool
    shared: Json
    gms: Json
    storage_limit: int | None
    erases_at: str | None


_made_from = attrgetter(
    "name",
    "options",
    "dialect",
    "table_dice",
    "sitting",
    "closed",
    "table",
    "members",
    "own_storage_limit",
    "erases_at",
)


def _rows(action: ChainedAction) -> Iterator[_Session]:
    if _made_from(now := action.after) != _made_from(action.before):
        yield _Session(
            system=now.system,
            name=now.name,
            options=as_json(now.options),
            dialect=now.dialect,
            table_dice=now.table_dice,
            sitting=now.sitting,
            closed=now.closed,
            shared=as_json(now.table),
            gms=as_json([member_view(gm) for gm in now.gms]),
            storage_limit=now.own_storage_limit,
            erases_at=now.erases_at,
        )


SESSIONS = Projection("sessions", _Session, key=(), version=2, rows=_rows)
