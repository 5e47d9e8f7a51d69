"""msgspec's JSON Schemas, restated in the forms that generators make good code from."""

import re
from collections.abc import Callable, Iterable
from typing import Any

import msgspec

Json = dict[str, Any]

PREFIX = "#/components/schemas/"
NULL = {"type": "null"}

_JSON_TYPES = {str: "string", int: "integer", bool: "boolean"}
_LOOKAHEAD = re.compile(r"\(\?!.*?\)")


def reference(name: str) -> Json:
    return {"$ref": PREFIX + name}


def without(schema: Json, *keywords: str) -> Json:
    return {keyword: value for keyword, value in schema.items() if keyword not in keywords}


def without_null(schema: Json) -> Json:
    choices: list[Json] = [each for each in schema.get("anyOf", ()) if each != NULL]
    return choices[0] | without(schema, "anyOf") if len(choices) == 1 else schema


def rewritten(schema: Json, rule: Callable[[Json], Json]) -> Json:
    """The schema with `rule` applied to every schema in it, innermost first."""
    inner: Json = {}
    for keyword, value in schema.items():
        match keyword, value:
            case "properties", dict():
                inner[keyword] = {name: rewritten(each, rule) for name, each in value.items()}
            case "anyOf" | "oneOf" | "prefixItems", list():
                inner[keyword] = [rewritten(each, rule) for each in value]
            case "items" | "additionalProperties" | "propertyNames", dict():
                inner[keyword] = rewritten(value, rule)
    return rule(schema | inner)


def schemas_of(shapes: Iterable[type]) -> dict[str, Json]:
    """The shapes and all the structs in them, by name."""
    shapes = list(shapes)
    _, schemas = msgspec.json.schema_components(shapes, ref_template=PREFIX + "{name}")
    schemas = msgspec.json.decode(msgspec.json.encode(schemas))  # defaults may be tuples or structs
    for struct in _structs_in(msgspec.inspect.multi_type_info(shapes), set()):
        if struct.__struct_config__.omit_defaults:
            schemas[struct.__name__] = _with_nulls_left_out(schemas[struct.__name__])
    for rule in _RULES:
        schemas = {name: rewritten(schema, rule) for name, schema in schemas.items()}
    return schemas


def _structs_in(value: object, found: set[type[msgspec.Struct]]) -> set[type[msgspec.Struct]]:
    if isinstance(value, msgspec.inspect.StructType):
        if value.cls in found:
            return found
        found.add(value.cls)
    if isinstance(value, msgspec.inspect.Type | msgspec.inspect.Field):
        value = msgspec.structs.astuple(value)
    for part in value if isinstance(value, tuple) else ():
        _structs_in(part, found)
    return found


def _with_nulls_left_out(schema: Json) -> Json:
    """Such a struct leaves a field out rather than send null, so its readers need not check for both."""
    fields = schema["properties"].items()
    present = {name: without_null(field) if field.get("default", True) is None else field for name, field in fields}
    return schema | {"properties": present}


def _portable_pattern(schema: Json) -> Json:
    """Other languages know no `\\A` or `\\Z`, and some no lookahead, whose few cases the server still refuses."""
    if "pattern" not in schema:
        return schema
    return schema | {"pattern": _LOOKAHEAD.sub("", schema["pattern"]).replace(r"\A", "^").replace(r"\Z", "$")}


def _typed_choices(schema: Json) -> Json:
    """A single choice, such as an event's tag, is a constant: it needs no class of its own."""
    if not (choices := schema.get("enum")):
        return schema
    typed = schema | {"type": _JSON_TYPES[type(choices[0])]}
    return without(typed, "enum") | {"const": choices[0]} if len(choices) == 1 else typed


def _bare_reference(schema: Json) -> Json:
    return without(schema, "type") if "$ref" in schema else schema


def _open_object(schema: Json) -> Json:
    """Unless this is spelt out, TypeScript reads "any object" as "an empty object"."""
    is_free = schema.get("type") == "object" and "properties" not in schema
    return {"additionalProperties": True} | schema if is_free else schema


def _described_when_nullable(schema: Json) -> Json:
    """Editors show a field's own description, not those of its alternatives."""
    inner = without_null(schema)
    return {keyword: inner[keyword] for keyword in ("description", "examples") if keyword in inner} | schema


def _no_empty_default(schema: Json) -> Json:
    is_empty = schema.get("default", True) in (None, "", [], {}) or isinstance(schema.get("default"), dict)
    return without(schema, "default") if is_empty else schema


def _default_in_words(field: Json) -> Json:
    """openapi-typescript makes a field with a `default` required, which is wrong for whatever a caller sends."""
    if "default" not in field:
        return field
    told = f"{field['description'].removesuffix('.')}. " if "description" in field else ""
    description = f"{told}Defaults to `{msgspec.json.encode(field['default']).decode()}`."
    return without(field, "default") | {"description": description, "x-default": field["default"]}


def _optional_inputs(schema: Json) -> Json:
    if schema.get("additionalProperties") is not False:
        return schema
    return schema | {"properties": {name: _default_in_words(field) for name, field in schema["properties"].items()}}


_RULES = (
    _portable_pattern,
    _typed_choices,
    _bare_reference,
    _open_object,
    _described_when_nullable,
    _no_empty_default,
    _optional_inputs,
)
