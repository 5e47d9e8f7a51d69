"""The document's named schemas."""

import sys
from collections.abc import Sequence
from typing import Any

import msgspec

from rollbook.api.openapi.examples import REPLY_PARTS
from rollbook.api.openapi.naming import choices_in, renamed, with_parts_named
from rollbook.api.openapi.schemas import Json, reference, schemas_of, without, without_null
from rollbook.api.routes import Route
from rollbook.errors import Code
from rollbook.game.declarations import core_effects
from rollbook.systems.registry import AnyRulebook, installed
from rollbook.systems.rulebook import tag_of
from rollbook_schemas import fields, invitations, notation, play, reported, rewinds, webhooks
from rollbook_schemas.archive import Header, Stub
from rollbook_schemas.commands import RollDice
from rollbook_schemas.views import Problem

_CORE_CHOICES = choices_in([fields, invitations, notation, play, reported, rewinds, webhooks])
_KEPT_WITH_EVERY_COMMAND = ("character", "entropy", "cause", "note", "meta", "external_id")


def _own_types(rulebook: AnyRulebook) -> list[type]:
    calculated = [shape for each in rulebook.calculators for shape in (each.question, each.answer)]
    commands = [action.command for action in rulebook.actions]
    return [rulebook.options, rulebook.sheet, rulebook.table, *commands, *rulebook.events, *calculated]


class Components:
    """A rulebook's own schemas carry its name in front, so that no other package can change what a name means."""

    def __init__(self, routes: Sequence[Route]) -> None:
        rulebooks = list(installed().values())
        of_rulebooks = {shape for rulebook in rulebooks for shape in _own_types(rulebook)}
        used = [shape for route in routes for shape in (route.body, route.reply) if shape]
        used.append(webhooks.WebhookPayload)
        core = [shape for shape in (*used, *core_effects(), Problem, Header, Stub) if shape not in of_rulebooks]
        self.schemas = with_parts_named(schemas_of(core), _CORE_CHOICES)
        self._names = {shape: shape.__name__ for shape in core}
        shared = dict(self.schemas)
        for rulebook in rulebooks:
            self._add_rulebook(rulebook, shared)

        for route in routes:
            if route.body:
                self._as_request(self.schema(route.body))
        self._add_unions(rulebooks)
        for part in REPLY_PARTS:
            self.schemas[type(part).__name__]["examples"] = [msgspec.json.decode(msgspec.json.encode(part))]
        # Not an `enum`: a generated client would then fail on a code from a later release.
        self.schema(Problem)["properties"]["code"]["x-codes"] = [code.name for code in Code]
        self.schemas = {name: {"title": name} | self.schemas[name] for name in sorted(self.schemas)}

    def reference(self, shape: type) -> Json:
        return reference(self._names[shape])

    def schema(self, shape: type) -> Json:
        return self.schemas[self._names[shape]]

    @staticmethod
    def query_fields(shape: type) -> dict[str, Json]:
        query = with_parts_named(schemas_of([shape]), _CORE_CHOICES)[shape.__name__]
        return {name: without_null(field) for name, field in query["properties"].items()}

    def _add_rulebook(self, rulebook: AnyRulebook, shared: Json) -> None:
        choices = {**choices_in([sys.modules[rulebook.sheet.__module__]]), **_CORE_CHOICES}
        schemas = with_parts_named(schemas_of(_own_types(rulebook)), choices)
        prefix = rulebook.identifier.title().replace("_", "")
        names = {name: prefix + name for name, schema in schemas.items() if shared.get(name) != schema}
        self.schemas |= {names[name]: renamed(schemas[name], names) for name in names}
        self._names |= {shape: names.get(shape.__name__, shape.__name__) for shape in _own_types(rulebook)}

    @staticmethod
    def _as_request(schema: Json) -> None:
        """The route says which command it is, so a request has no `type`."""
        schema["properties"].pop("type", None)
        schema["required"] = [name for name in schema["required"] if name != "type"]
        schema["required"] += [name for name, field in schema["properties"].items() if field.pop("x-required", False)]

    def _add_unions(self, rulebooks: list[AnyRulebook]) -> None:
        events = [*core_effects(), *(shape for rulebook in rulebooks for shape in rulebook.events)]
        common = self.schema(RollDice)["properties"]
        self.schemas |= {
            **self._tagged("EventData", "type", events, "What an event records."),
            **self._tagged("Sheet", "system", [each.sheet for each in rulebooks], "A character's sheet."),
            "Options": self._merged([each.options for each in rulebooks], "What a table may set."),
            "Table": self._merged([each.table for each in rulebooks], "The state that characters share."),
            "Command": {
                "type": "object",
                "description": "What was asked for: its `type`, and the request's fields but `faces`.",
                "properties": {"type": {"type": "string"}} | {name: common[name] for name in _KEPT_WITH_EVERY_COMMAND},
                "required": ["type"],
                "additionalProperties": True,
            },
        }

    def _tagged(self, name: str, field: str, shapes: Sequence[Any], description: str) -> Json:
        """A union, and the schemas of its last member, which stands for every tag that this document lacks.

        openapi-python-client tries the members in order, and so falls back on it. openapi-typescript tags a member that
        the mapping lacks with its name, so the others still narrow.
        """
        mapping = {tag_of(shape): self.reference(shape)["$ref"] for shape in shapes}
        unknown, tags = f"Unknown{name}", f"Known{name}Tag"
        return {
            name: {
                "description": description,
                "oneOf": [*map(self.reference, shapes), reference(unknown)],
                "discriminator": {"propertyName": field, "mapping": mapping},
            },
            unknown: {
                "type": "object",
                "description": f"Its `{field}` is from a later release or another rulebook. Pass over it.",
                "properties": {field: {"type": "string", "not": reference(tags)}},
                "required": [field],
                "additionalProperties": True,
            },
            tags: {"type": "string", "description": f"Each `{field}` that this document has.", "enum": list(mapping)},
        }

    def _merged(self, shapes: Sequence[type], description: str) -> Json:
        """These have no tag, so a generated client could not tell which one it holds. It gets all their fields."""
        forms: dict[str, list[Json]] = {}
        for shape in shapes:
            for name, field in self.schema(shape)["properties"].items():
                forms.setdefault(name, []).append(without(field, "default"))
        names = ", ".join(self._names[shape] for shape in shapes)
        return {
            "type": "object",
            "description": f"{description} By the session's system, it has the fields of one of {names}.",
            "properties": {name: each[0] if len(each) == 1 else {"anyOf": each} for name, each in forms.items()},
            "additionalProperties": True,
        }
