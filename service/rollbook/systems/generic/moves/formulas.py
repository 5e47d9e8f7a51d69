"""Reads the dice formulas of moves and their inputs, and remembers them, since every attack has the same few."""

from collections.abc import Callable
from functools import lru_cache

from rollbook.dice import Formula, read
from rollbook.errors import Refusal
from rollbook_schemas.notation import Dialect


def formula_with(text: str, dialect: Dialect | None, value_of: Callable[[str], int]) -> Formula:
    """The formula, with `value_of` each name that it holds."""
    names = _names_in(text, dialect)
    if names is None:
        return read(text, dialect, values=value_of)
    return _read(text, dialect, tuple((name, value_of(name)) for name in names))


@lru_cache(maxsize=1024)
def _names_in(text: str, dialect: Dialect | None) -> tuple[str, ...] | None:
    """The names in a formula, or None if it does not read with a 1 for each."""
    names: dict[str, int] = {}
    try:
        read(text, dialect, values=lambda name: names.setdefault(name, 1))
    except Refusal:
        return None
    return tuple(names)


@lru_cache(maxsize=1024)
def _read(text: str, dialect: Dialect | None, values: tuple[tuple[str, int], ...]) -> Formula:
    return read(text, dialect, values=dict(values).__getitem__)
