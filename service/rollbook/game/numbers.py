"""The numbers on any rulebook's sheet, each under a path such as `luck`, `stats.action` or `tracks.hp.max`.

A name that holds a dot is in quotes, as in `tracks."hp.max"`, so that no two numbers have one path.
"""

import json
from collections.abc import Iterable, Iterator
from itertools import compress
from operator import is_not

from msgspec import Struct
from msgspec.structs import astuple

from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.game.state import AnyCharacter, State
from rollbook.systems.names import normalized
from rollbook_schemas.play import KeptRoll

HEALTH = "health"
MOST_PATH_BYTES = 1000  # an index holds no longer key
_LARGEST = 2**63 - 1


def numbers_of(state: State, character: AnyCharacter | None, fields: Iterable[str] | None = None) -> dict[str, int]:
    """Health, and each number on the sheet or in these fields of it."""
    if not character:
        return {}
    numbers: dict[str, int] = {}
    for name in character.sheet.__struct_fields__ if fields is None else fields:
        numbers.update(_numbers(getattr(character.sheet, name), name))
    numbers[HEALTH] = state.health(character).current
    return numbers


def differing_fields(old: Struct, new: Struct) -> list[str]:
    """Those in which two sheets' numbers may differ."""
    return list(compress(old.__struct_fields__, map(is_not, astuple(old), astuple(new))))


def _numbers(value: object, path: str) -> Iterator[tuple[str, int]]:
    if isinstance(value, KeptRoll):  # which may be hidden
        return
    if type(value) is int and abs(value) <= _LARGEST and len(path.encode()) <= MOST_PATH_BYTES:
        yield path, value
    elif isinstance(value, dict):
        for key, each in value.items():
            yield from _numbers(each, _below(path, key))
    elif isinstance(value, tuple | list):
        for place, each in enumerate(value):
            yield from _in_item(each, _below(path, getattr(each, "name", place)))
    elif isinstance(value, Struct):
        for name in value.__struct_fields__:
            yield from _numbers(getattr(value, name), f"{path}.{name}")


def _below(path: str, name: object) -> str:
    text = str(name)
    if "." in text or '"' in text:
        text = json.dumps(text, ensure_ascii=False)
    return f"{path}.{text}"


def _in_item(item: object, path: str) -> Iterator[tuple[str, int]]:
    """An item that is a name and then a number, such as a track, stands for that number."""
    fields = item.__struct_fields__ if isinstance(item, Struct) else ()
    own = f"{path}.{fields[1]}" if fields[:1] == ("name",) and len(fields) > 1 else None
    return ((path if each == own else each, number) for each, number in _numbers(item, path))


def path_meant(field: str, paths: Iterable[str]) -> str:
    """The path that somebody typed, in any case, and with or without its first part or its quotes."""
    known, typed = list(paths), normalized(field)
    exact = {path: normalized(path) for path in known}
    unquoted = {path: spelling.replace('"', "") for path, spelling in exact.items()}
    meant = _spelled(typed, exact) or _spelled(typed, unquoted)
    if len(meant) == 1:
        return meant[0]
    nearest = f" It could be {' or '.join(meant)}." if meant else did_you_mean(field, known)
    raise Refusal(f"'{field}' names no one number on this sheet.{nearest}", Code.invalid_request, field="field")


def _spelled(typed: str, spellings: dict[str, str]) -> list[str]:
    """The paths that are spelled so: whole, or else without their first part."""
    whole = [path for path, spelling in spellings.items() if spelling == typed]
    return whole or [path for path, spelling in spellings.items() if spelling.partition(".")[2] == typed]
