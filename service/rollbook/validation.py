"""Turns a caller's fields into a struct, or into a refusal that says what would have worked."""

import re
from collections.abc import Iterable
from typing import Any, TypeVar

import msgspec
from msgspec import inspect

from rollbook.errors import Code, Refusal, did_you_mean

T = TypeVar("T")

_FAULT = re.compile(r"(?P<fault>.*?)(?: - at (?P<key>`key` in )?`\$(?P<path>[^`]*)`)?", re.DOTALL)
_FIELD_FAULT = re.compile(r"Object (?P<how>contains unknown|missing required) field `(?P<name>.*)`", re.DOTALL)
_PATH_STEP = re.compile(r"\.([^.\[]+)|\[([^\]]*)\]")
_NUL = re.compile(rb"(?<!\\)(?:\\\\)*\\u0000")


def holds_nul(json: bytes) -> bool:
    """JSON allows it in text, but Postgres can't read it back."""
    return rb"\u0000" in json and bool(_NUL.search(json))


def validated(fields: object, shape: type[T], *, within: str = "", strict: bool = True) -> T:
    """`within` names the field that holds these fields, if any."""
    try:
        return msgspec.convert(fields, shape, strict=strict)
    except msgspec.ValidationError as error:
        raise _explain(str(error), fields, inspect.type_info(shape), within) from None


def _explain(message: str, given: Any, expected: inspect.Type, within: str) -> Refusal:
    found = _FAULT.fullmatch(message)
    assert found
    fault, path = found["fault"], found["path"] or ""
    field = within
    for name, place in _PATH_STEP.findall(path):
        expected = _inside(_bare(expected, given), name or None)
        if place == "..." and isinstance(given, dict):  # msgspec does not say under which key
            name = next((str(key)[:100] for key, value in given.items() if not _fits(value, expected)), "")
        field += f".{name}" if name else f"[{place}]"
        given = _part_of(given, name, place)
    field, bare = field.lstrip("."), _bare(expected, given)

    if (named := _FIELD_FAULT.fullmatch(fault)) and isinstance(bare, inspect.StructType):
        name = named["name"][:100]
        field = f"{field}.{name}".lstrip(".")
        if named["how"] == "missing required":
            detail = f"`{field}` is missing. It must be {_allowed(_inside(bare, name))}."
        else:
            known = [each.encode_name for each in bare.fields]
            detail = f"`{field}` is unknown.{did_you_mean(name, known)} Known here: {', '.join(known) or 'nothing'}."
    elif found["key"] and isinstance(bare, inspect.DictType):
        detail = f"Each key of `{field}` must be {_allowed(bare.key_type)}."
    elif isinstance(bare, inspect.AnyType | inspect.StructType) and not fault.startswith("Expected `object"):
        detail = f"{fault}{f' (in `{field}`)' if field else ''}."
    else:
        detail = f"`{field}` must be {_allowed(expected)}." if field else "The body must be a JSON object."
        if isinstance(bare, inspect.LiteralType) and isinstance(given, str):
            detail += did_you_mean(given[:100], map(str, bare.values))
    return Refusal(detail, Code.invalid_request, **({"field": field} if field else {}))


def _part_of(given: Any, name: str, place: str) -> Any:
    if isinstance(given, dict):
        return given.get(name)
    return given[int(place)] if isinstance(given, list | tuple) and place.isdigit() else None


def _fits(value: object, kind: inspect.Type) -> bool:
    """Whether it is a number or a text that this type takes."""
    match _bare(kind), value:
        case inspect.UnionType(types), _:
            return any(_fits(value, each) for each in types)
        case inspect.IntType(ge=least, le=most), int(number) if not isinstance(value, bool):
            return (least is None or least <= number) and (most is None or number <= most)
        case inspect.StrType(max_length=most), str(text):
            return most is None or len(text) <= most
    return False


def _bare(kind: inspect.Type, given: Any = None) -> inspect.Type:
    """The type without its annotations or null. Of a union, it is the struct that `given` is meant to be."""
    match kind:
        case inspect.Metadata(inner) | inspect.UnionType((inner, inspect.NoneType()) | (inspect.NoneType(), inner)):
            return _bare(inner, given)
        case inspect.UnionType(types) if isinstance(given, dict):
            structs = (each for each in map(_bare, types) if isinstance(each, inspect.StructType))
            return next((each for each in structs if given.get(each.tag_field) == each.tag), kind)
    return kind


def _tagged(types: Iterable[inspect.Type]) -> list[inspect.StructType]:
    return [each for each in map(_bare, types) if isinstance(each, inspect.StructType) and each.tag_field]


def _inside(kind: inspect.Type, name: str | None) -> inspect.Type:
    match kind:
        case inspect.StructType(fields=fields):
            return next((each.type for each in fields if each.encode_name == name), inspect.AnyType())
        case inspect.CollectionType(item_type=inner) | inspect.DictType(value_type=inner):
            return inner
        case inspect.UnionType(types) if (structs := _tagged(types)) and name == structs[0].tag_field:
            return inspect.LiteralType(tuple(str(each.tag) for each in structs))
    return inspect.AnyType()


def _allowed(kind: inspect.Type) -> str:
    match kind:
        case inspect.Metadata(inspect.StrType(pattern=str()), {"description": str(description)}):
            return f"text ({description[0].lower()}{description[1:]})"
        case inspect.Metadata(inner):
            return _allowed(inner)
        case inspect.UnionType(types) if structs := _tagged(types):
            return f"an object whose `{structs[0].tag_field}` is one of {', '.join(str(each.tag) for each in structs)}"
        case inspect.UnionType(types):
            return ", or ".join(_allowed(each) for each in types if not isinstance(each, inspect.NoneType))
        case inspect.LiteralType([only]):
            return str(only)
        case inspect.LiteralType(values):
            return f"one of {', '.join(map(str, values))}"
        case inspect.BoolType():
            return "true or false"
        case inspect.IntType(ge=least, le=most):
            return f"a whole number{_between(least, most)}"
        case inspect.StrType(min_length=least, max_length=most):
            return f"text{_between(least, most, ' characters')}"
        case inspect.CollectionType(min_length=least, max_length=most):
            return f"a list{_between(least, most, ' items')}"
        case inspect.DictType(min_length=least, max_length=most):
            return f"an object{_between(least, most, ' entries')}"
    return "an object"


def _between(least: int | None, most: int | None, unit: str = "") -> str:
    return "" if most is None else f" {'of' if unit else 'from'} {least or 0:,} to {most:,}{unit}"
