"""Each character's sheet, for those who query the database themselves. `rollbook rebuild` catches it up."""

from collections.abc import Iterator
from typing import NamedTuple

from rollbook.proof.chained import ChainedAction
from rollbook.store.projection import Projection
from rollbook.store.rows import Json, as_json


class _Character(NamedTuple):
    id: str
    name: str
    owner: str | None
    secret: bool
    retired: bool
    created: int
    sheet: Json
    gone: bool


def _rows(action: ChainedAction) -> Iterator[_Character]:
    before, after = action.before, action.after
    newly_gone = [each for each in after.characters.gone.values() if each.id not in before.characters.gone]
    for each in after.changed_since(before) + newly_gone:
        sheet, gone = as_json(each.sheet), each.id in after.characters.gone
        yield _Character(each.id, each.name, each.owner, each.secret, each.retired, each.created, sheet, gone)


CHARACTERS = Projection("characters", _Character, key=("id",), version=1, rows=_rows, is_deferred=True)
