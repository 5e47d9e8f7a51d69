"""Finding the rolls that a sheet or a table keeps, in whatever structure a rulebook keeps them."""

from collections.abc import Callable, Iterable
from copy import copy
from functools import cache, partial
from typing import Any, TypeVar

from msgspec import UNSET, Struct, inspect
from msgspec.structs import fields, replace

from rollbook_schemas.play import KeptRoll

T = TypeVar("T")

Change = Callable[[KeptRoll], KeptRoll | None]

_COLLECTIONS = (dict, tuple, list, set, frozenset)
_PLAIN = frozenset((int, str, bool, type(None)))


def with_rolls(value: T, change: Change) -> T:
    """A sheet or table with each kept roll in it changed, or taken out where `change` gives None."""
    changed: T = _changed(value, change, _fields_typed_for_rolls)
    return changed


def without_rolls(sheet: Any) -> Any:
    """The sheet as if it had never kept a roll."""
    sheet = with_rolls(sheet, lambda _roll: None)
    absent = (each.name for each in fields(sheet) if each.default is UNSET and getattr(sheet, each.name) is None)
    return replace(sheet, **dict.fromkeys(absent, UNSET))


def rolls_in(value: object) -> list[KeptRoll]:
    """Every kept roll in a value. It looks in each field, whatever that field's type says."""
    found: list[KeptRoll] = []

    def note(roll: KeptRoll) -> KeptRoll:
        found.append(roll)
        return roll

    _changed(value, note, _fields_of)
    return found


def _changed(value: Any, change: Change, fields_of: Callable[[type], Iterable[str]]) -> Any:
    if isinstance(value, _COLLECTIONS):
        return _changed_items(value, partial(_changed, change=change, fields_of=fields_of))
    if isinstance(value, KeptRoll) and (value := change(value)) is None:
        return None
    for name in fields_of(type(value)):
        old = getattr(value, name)
        if type(old) not in _PLAIN and (new := _changed(old, change, fields_of)) is not old and new != old:
            hidden_with_it = old.hides if isinstance(old, KeptRoll) and new is None else {}
            for field, shown in {name: new, **hidden_with_it}.items():
                value = _with_field(value, field, shown)
    return value


def _changed_items(items: Any, changed: Callable[[Any], Any]) -> Any:
    if isinstance(items, dict):
        return {key: new for key, old in items.items() if (new := changed(old)) is not None or old is None}
    if hasattr(items, "_fields"):  # a named tuple, whose places must stay
        return type(items)(*map(changed, items))
    return type(items)(new for old in items if (new := changed(old)) is not None or old is None)


@cache
def _fields_typed_for_rolls(record: type) -> tuple[str, ...]:
    """Those that may hold a roll. On a rich sheet, the others are nearly all of it."""
    if not issubclass(record, Struct):
        return tuple(_fields_of(record))
    return tuple(each.name for each in fields(record) if not _holds_no_roll(inspect.type_info(each.type), {record}))


def _holds_no_roll(kind: inspect.Type, within: set[type]) -> bool:
    match kind:
        case inspect.IntType() | inspect.StrType() | inspect.BoolType() | inspect.NoneType() | inspect.LiteralType():
            return True
        case inspect.Metadata(inner) | inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            return _holds_no_roll(inner, within)
        case inspect.UnionType(types):
            return all(_holds_no_roll(each, within) for each in types)
        case inspect.StructType(cls=cls, fields=inside) if cls not in within:
            if any(issubclass(each, KeptRoll) for each in (cls, *cls.__subclasses__())):
                return False
            return all(_holds_no_roll(each.type, within | {cls}) for each in inside)
    return False


def _fields_of(record: type) -> Iterable[str]:
    """The fields of each kind of record that msgspec can store: a struct, a dataclass or an attrs class."""
    if issubclass(record, Struct):
        return record.__struct_fields__
    return getattr(record, "__dataclass_fields__", None) or [
        each.name for each in getattr(record, "__attrs_attrs__", ())
    ]


def _with_field(record: object, name: str, value: object) -> object:
    if isinstance(record, Struct):
        return replace(record, **{name: value})
    record = copy(record)
    object.__setattr__(record, name, value)  # it may be frozen
    return record
