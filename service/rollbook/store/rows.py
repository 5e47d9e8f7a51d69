"""How rows are sent to Postgres: by their columns' names, so that a column that is added later changes nothing."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from inspect import get_annotations
from itertools import islice
from operator import add, or_
from typing import Any, NamedTuple, NewType, get_args

from rollbook.proof.chain import canonical
from rollbook.store.database import Sql

ROWS_PER_STATEMENT = 500

Json = NewType("Json", bytes)
Words = NewType("Words", frozenset[str])  # stored as one text: in order, with spaces between them
Row = tuple[Any, ...]

_SQL_TYPES: dict[object, str] = {
    int: "bigint",
    str: "text",
    bool: "boolean",
    bytes: "bytea",
    Json: "json",
    Words: "text",
}


def as_json(value: object) -> Json:
    return Json(canonical(value))


class Merge(NamedTuple):
    """How a column's old and new values become one: in Python, and in SQL."""

    python: Callable[[Any, Any], Any]
    sql: str


def _least(old: str | None, new: str | None) -> str | None:
    return min(old, new) if old and new else old or new


def _greatest(old: str | None, new: str | None) -> str | None:
    return max(old, new) if old and new else old or new


REPLACE = Merge(lambda _old, new: new, "{new}")
SUM = Merge(add, "{old} + {new}")
LEAST = Merge(_least, "least({old}, {new})")
GREATEST = Merge(_greatest, "greatest({old}, {new})")
UNION = Merge(
    or_,
    """array_to_string(array(
        SELECT DISTINCT word FROM string_to_table({old} || ' ' || {new}, ' ') AS word WHERE word <> '' ORDER BY word
    ), ' ')""",
)


@dataclass(frozen=True, eq=False)
class Relation:
    """A table whose rows each belong to a session."""

    name: str
    row: type[Row]  # a `NamedTuple` of the columns that follow `session_id`
    key: tuple[str, ...] | None = None  # those of the primary key, if two rows that have the same become one
    merges: Mapping[str, Merge] = field(default_factory=dict)  # for the columns that the newer row doesn't replace

    @cached_property
    def _python_types(self) -> dict[str, object]:
        """Each column's type, without the `| None` of one that may be null."""
        return {name: (get_args(kind) or [kind])[0] for name, kind in get_annotations(self.row).items()}

    @cached_property
    def columns(self) -> dict[str, str]:
        """Each column's name and SQL type."""
        return {"session_id": "uuid"} | {name: _SQL_TYPES[kind] for name, kind in self._python_types.items()}

    @property
    def column_list(self) -> str:
        return ", ".join(self.columns)

    @cached_property
    def _python_merges(self) -> list[Callable[[Any, Any], Any]]:
        return [self.merges.get(name, REPLACE).python for name in self._python_types]

    def merged(self, old: Row, new: Row) -> Row:
        """The one row that two with the same key make."""
        return tuple([merge(was, now) for merge, was, now in zip(self._python_merges, old, new, strict=True)])

    def given(self, first_parameter: int) -> str:
        """The rows in a statement's parameters, an array for each column, as a table named `given`."""
        arrays = (f"${number}::{kind}[]" for number, kind in enumerate(self.columns.values(), first_parameter))
        return f"unnest({', '.join(arrays)}) AS given ({self.column_list})"

    def arrays(self, rows: Sequence[Row]) -> Iterator[Sequence[object]]:
        """The parameters for `given`, from rows that begin with their session's id."""
        columns = zip(*rows, strict=True) if rows else [()] * len(self.columns)
        for name, values in zip(self.columns, columns, strict=True):
            if self._python_types.get(name) is Words:
                yield [" ".join(sorted(words)) for words in values]
            else:
                yield values

    def insert_statement(self, first_parameter: int, *, where: str = "true") -> str:
        statement = (
            f"INSERT INTO {self.name} ({self.column_list}) SELECT * FROM {self.given(first_parameter)} WHERE {where}"
        )
        if self.key is None:
            return statement
        key = ("session_id", *self.key)
        updates = ", ".join(self._update(column) for column in self.columns if column not in key)
        return f"{statement} ON CONFLICT ({', '.join(key)}) DO {f'UPDATE SET {updates}' if updates else 'NOTHING'}"

    def _update(self, column: str) -> str:
        merged = self.merges.get(column, REPLACE).sql.format(old=f"{self.name}.{column}", new=f"excluded.{column}")
        return f"{column} = {merged}"

    async def insert(self, sql: Sql, rows: Iterable[Row]) -> None:
        remaining = iter(rows)
        while some := list(islice(remaining, ROWS_PER_STATEMENT)):
            await sql.fetch(self.insert_statement(1), *self.arrays(some))
