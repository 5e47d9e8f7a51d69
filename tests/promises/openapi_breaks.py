"""Finds what a later OpenAPI document takes away from clients that were written against an earlier one."""

from math import inf

REQUEST, REPLY = "request", "reply"

LOWER_BOUNDS = ("minimum", "exclusiveMinimum", "minLength", "minItems", "minProperties")
UPPER_BOUNDS = ("maximum", "exclusiveMaximum", "maxLength", "maxItems", "maxProperties")
CONTENTS = ("items", "additionalProperties", "propertyNames")
DEFAULTS = ("default", "x-default")
HINTS = (
    "usual",
    "refers-to",
    "gm-only",
    "another",
    "may-name",
    "keys",
    "only-if",
    "shares",
    "edits",
    "standing",
    "in-game",
)
WORDS = ("title", "description", "examples", "deprecated", *(f"x-{hint}" for hint in HINTS))
STRUCTURE = ("$ref", "type", "enum", "const", "properties", "required", "discriminator", "x-codes")
UNDERSTOOD = {*LOWER_BOUNDS, *UPPER_BOUNDS, *CONTENTS, *DEFAULTS, *WORDS, *STRUCTURE}


def breaks(old, new):
    """One sentence for each break, naming where it is."""
    return sorted(set(_Comparison(old, new).documents()))


def _lost(where, what, old, new):
    return (f"{where}: lost the {what} {each}" for each in old if each not in new)


def _kept(old, new):
    return ((key, old[key], new[key]) for key in old if key in new)


def _resolved(document, part):
    if "$ref" not in part:
        return part
    section, name = part["$ref"].split("/")[-2:]
    return document["components"][section].get(name, {})


def _operations(document):
    paths = document["paths"].items()
    return {f"{method.upper()} {path}": each for path, methods in paths for method, each in methods.items()}


def _parameters(operation):
    return {f"{each['name']} in {each['in']}": each for each in operation.get("parameters", ())}


def _forms(schema):
    """What a value may be, by schema name or JSON type."""
    common = {keyword: value for keyword, value in schema.items() if keyword not in ("anyOf", "oneOf")}
    forms = (common | each for each in schema.get("anyOf") or schema.get("oneOf") or [{}])
    return {form.get("$ref", "").rpartition("/")[2] or str(form.get("type", "any")): form for form in forms}


def _choices(schema):
    return [schema["const"]] if "const" in schema else schema.get("enum")


class _Comparison:
    """A request may come to accept more, and a reply may come to hold more. Neither may lose anything."""

    def __init__(self, old, new):
        self._old, self._new = old, new
        self._compared = set()

    def documents(self):
        old, new = _operations(self._old), _operations(self._new)
        yield from _lost("paths", "operation", old, new)
        for operation in _kept(old, new):
            yield from self._operation(*operation)

        old, new = self._old["components"], self._new["components"]
        yield from _lost("components", "schema", old["schemas"], new["schemas"])
        for name, schema in old["schemas"].items():
            # Some are reached from no operation, such as an archive's lines and each system's options.
            if "properties" in schema:
                yield from self._named(name, REQUEST if schema.get("additionalProperties") is False else REPLY)
        yield from _lost("components", "security scheme", old["securitySchemes"], new["securitySchemes"])
        for name, was, now in _kept(old["securitySchemes"], new["securitySchemes"]):
            if was | {"description": ""} != now | {"description": ""}:
                yield f"components: changed the security scheme {name}"

    def _operation(self, where, old, new):
        yield from _lost(where, "operation id", [old["operationId"]], [new.get("operationId")])
        yield from _lost(where, "tag", old["tags"][:1], new["tags"][:1])  # it names a generated module
        yield from _lost(where, "role", old["x-roles"], new["x-roles"])
        yield from _lost(where, "way in", old["security"] or [{}], new["security"] or [{}])
        yield from self._inputs(where, old, new)
        yield from _lost(where, "status", old["responses"], new["responses"])
        for status, was, now in _kept(old["responses"], new["responses"]):
            was, now = _resolved(self._old, was), _resolved(self._new, now)
            yield from _lost(f"status {status}", "error code", was.get("x-codes", ()), now.get("x-codes", ()))
            yield from _lost(f"{where} {status}", "header", was.get("headers", ()), now.get("headers", ()))
            yield from self._content(f"{where} {status}", was, now, REPLY)

    def _inputs(self, where, old, new):
        was, now = _parameters(old), _parameters(new)
        yield from _lost(where, "parameter", was, now)
        for name, before, after in _kept(was, now):
            yield from self._schema(f"{where} {name}", before["schema"], after["schema"], REQUEST)

        was["a body"], now["a body"] = old.get("requestBody", {}), new.get("requestBody", {})
        yield from self._content(f"{where} body", was["a body"], now["a body"], REQUEST)
        for name, each in now.items():
            if each.get("required") and not was.get(name, {}).get("required"):
                yield f"{where}: now requires {name}"

    def _content(self, where, old, new, side):
        old, new = old.get("content", {}), new.get("content", {})
        yield from _lost(where, "media type", old, new)
        for _, was, now in _kept(old, new):
            yield from self._schema(where, was["schema"], now["schema"], side)

    def _named(self, name, side):
        old, new = self._old["components"]["schemas"], self._new["components"]["schemas"]
        if name in new and (name, side) not in self._compared:
            self._compared.add((name, side))
            yield from self._schema(name, old[name], new[name], side)

    def _schema(self, where, old, new, side):
        was, now = _forms(old), _forms(new)
        if "any" not in (now if side == REQUEST else was):
            yield from _lost(where, "type", was, now)
            # Clients are told to pass over tags that they don't know, but not to expect a null or another type.
            if side == REPLY and "discriminator" not in old:
                yield from (f"{where}: may now be {form}" for form in now if form not in was)
        tags = [each.get("discriminator", {}).get("mapping", ()) for each in (old, new)]
        yield from _lost(where, "tag", *tags)

        for form, before, after in _kept(was, now):
            if "$ref" in before:
                yield from self._named(form, side)
            yield from _values(where, before, after, side)
            yield from self._fields(where, before, after, side)

    def _fields(self, where, old, new, side):
        was, now = old.get("properties", {}), new.get("properties", {})
        yield from _lost(where, "field", was, now)
        for name, before, after in _kept(was, now):
            yield from self._schema(f"{where}.{name}", before, after, side)

        was, now = {*old.get("required", ())}, {*new.get("required", ())}
        if side == REQUEST:
            yield from (f"{where}: now requires {name}" for name in now - was)
        else:
            yield from (f"{where}: may now leave out {name}" for name in was - now)

        for keyword in CONTENTS:
            before, after = ({} if (value := each.get(keyword, True)) is True else value for each in (old, new))
            if after is False and before is not False:
                yield f"{where}: no longer allows {keyword}"
            elif before is not False and (before or after):
                yield from self._schema(f"{where}.{keyword}", before, after, side)


def _values(where, old, new, side):
    was, now = _choices(old), _choices(new)
    if was and now:
        yield from _lost(where, "value", was, now)
    elif now if side == REQUEST else was:
        yield f"{where}: {'now takes only' if now else 'no longer keeps to'} {now or was}"
    yield from _lost(where, "error code", old.get("x-codes", ()), new.get("x-codes", ()))

    changed = [keyword for keyword in DEFAULTS if keyword in old and old[keyword] != new.get(keyword)]
    if side == REQUEST:
        changed += [bound for bound in LOWER_BOUNDS if new.get(bound, -inf) > old.get(bound, -inf)]
        changed += [bound for bound in UPPER_BOUNDS if new.get(bound, inf) < old.get(bound, inf)]
    # Whether another pattern or format is wider can't be told, so any that a request gains or a reply loses counts.
    others = (new if side == REQUEST else old).keys() - UNDERSTOOD
    changed += [keyword for keyword in others if old.get(keyword) != new.get(keyword)]
    yield from (f"{where}: changed {keyword} from {old.get(keyword)} to {new.get(keyword)}" for keyword in changed)
