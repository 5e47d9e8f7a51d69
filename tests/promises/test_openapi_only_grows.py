"""No route or field that a release documented is broken by accident. Each one's document is frozen in its folder."""

import gzip
import json
from functools import reduce
from operator import getitem
from pathlib import Path

import pytest

from rollbook.api.openapi import document
from tests.promises.openapi_breaks import breaks

HERE = Path(__file__).parent
FIRST = gzip.decompress((HERE / "1.0.0/openapi.json.gz").read_bytes())
GONE = object()

ROLL = ("paths", "/v1/sessions/{session}/rolls", "post")
EVENTS = ("paths", "/v1/sessions/{session}/events", "get")
CLOSE = ("paths", "/v1/sessions/{session}/close", "post")
KEYS = ("paths", "/v1/keys", "get")
SCHEMAS = ("components", "schemas")
CONFLICT = ("components", "responses", "Problem409")
TEXT, NULL = {"type": "string"}, {"type": "null"}


def field(schema, name):
    return *SCHEMAS, schema, "properties", name


def plus(item):
    return lambda items: [*items, item]


def minus(item):
    return lambda items: [each for each in items if each != item]


def parameter(name, /, **changes):
    return lambda parameters: [each | changes if each["name"] == name else each for each in parameters]


def edited(path, change):
    """The first release's document with one value replaced, passed through a function, or gone."""
    copy = json.loads(FIRST)
    parent, key = reduce(getitem, path[:-1], copy), path[-1]
    if change is GONE:
        del parent[key]
    else:
        parent[key] = change(parent[key]) if callable(change) else change
    return copy


BREAKS = {
    "lost the operation POST /v1/sessions/{session}/rolls": (ROLL, GONE),
    "lost the operation id roll_dice": ((*ROLL, "operationId"), "roll"),
    "lost the tag Play": ((*ROLL, "tags"), ["Dice"]),
    "lost the role player": ((*ROLL, "x-roles"), ["gm"]),
    "GET /v1/keys: lost the way in": ((*KEYS, "security"), [{"operator": []}]),
    "changed the security scheme ticket": (("components", "securitySchemes", "ticket", "name"), "pass"),
    "lost the parameter limit in query": ((*EVENTS, "parameters"), parameter("limit", name="count")),
    "now requires limit in query": ((*EVENTS, "parameters"), parameter("limit", required=True)),
    "now requires X-Table in header": (
        (*KEYS, "parameters"),
        plus({"name": "X-Table", "in": "header", "required": True}),
    ),
    "limit in query: changed maximum": (
        (*EVENTS, "parameters"),
        parameter("limit", schema={"type": "integer", "maximum": 9}),
    ),
    "now requires a body": ((*CLOSE, "requestBody", "required"), True),
    "body: lost the media type": ((*ROLL, "requestBody"), GONE),
    "RollDice: lost the field label": (field("RollDice", "label"), GONE),
    "RollDice: now requires label": ((*SCHEMAS, "RollDice", "required"), plus("label")),
    "RollDice.label: lost the type null": (field("RollDice", "label"), TEXT),
    "RollDice.notation: now takes only": ((*field("RollDice", "notation"), "enum"), ["d6"]),
    "RollDice.notation: changed maxLength": ((*field("RollDice", "notation"), "maxLength"), 10),
    "RollDice.notation: changed pattern": ((*field("RollDice", "notation"), "pattern"), "d"),
    "RollDice.faces.items: changed maximum": ((*field("RollDice", "faces"), "anyOf", 0, "items", "maximum"), 100),
    "RollDice.visibility: changed x-default": ((*field("RollDice", "visibility"), "x-default"), "gm"),
    "WtfmCheck.modifier: changed minimum": ((*field("WtfmCheck", "modifier"), "minimum"), 0),
    "WtfmCheck.modifier: changed multipleOf": ((*field("WtfmCheck", "modifier"), "multipleOf"), 2),
    "WtfmSkill: lost the value will": ((*SCHEMAS, "WtfmSkill", "enum"), minus("will")),
    "Options: no longer allows additionalProperties": ((*SCHEMAS, "Options", "additionalProperties"), False),
    "JitOptions.luck_cap: changed maximum": ((*field("JitOptions", "luck_cap"), "maximum"), 20),
    "lost the status 201": ((*ROLL, "responses", "201"), GONE),
    "lost the status 412": ((*ROLL, "responses", "412"), GONE),
    "201: lost the header ETag": ((*ROLL, "responses", "201", "headers", "ETag"), GONE),
    "Event: lost the field health": (field("Event", "health"), GONE),
    "Event: may now leave out text": ((*SCHEMAS, "Event", "required"), minus("text")),
    "Event.seq: lost the type integer": (field("Event", "seq"), TEXT),
    "Event.text: may now be null": (field("Event", "text"), {"anyOf": [TEXT, NULL]}),
    "Event.at: changed format": (field("Event", "at"), TEXT),
    "Status: no longer keeps to": ((*SCHEMAS, "Status"), TEXT),
    "WtfmWounded: lost the field taken": (field("WtfmWounded", "taken"), GONE),
    "WtfmWounded.type: lost the value wtfm.wounded": ((*field("WtfmWounded", "type"), "const"), "wtfm.hurt"),
    "EventData: lost the tag dice.rolled": ((*SCHEMAS, "EventData", "discriminator", "mapping", "dice.rolled"), GONE),
    "EventData: lost the type SessionCreated": ((*SCHEMAS, "EventData", "oneOf", 0), GONE),
    "status 409: lost the error code last_gm": ((*CONFLICT, "x-codes"), minus("last_gm")),
    "Problem.code: lost the error code internal_error": (
        (*field("Problem", "code"), "x-codes"),
        minus("internal_error"),
    ),
    "lost the schema Stub": ((*SCHEMAS, "Stub"), GONE),
    "Stub: lost the field proof": (field("Stub", "proof"), GONE),
}

ADDITIONS = {
    "an operation": (("paths", "/v1/maps"), {"get": {"operationId": "list_maps"}}),
    "a role": ((*ROLL, "x-roles"), plus("spectator")),
    "a way in": ((*EVENTS, "security"), plus({"ticket": []})),
    "an optional parameter": ((*EVENTS, "parameters"), plus({"name": "text", "in": "query", "schema": TEXT})),
    "an optional request field": (field("RollDice", "colour"), TEXT),
    "a request field that becomes optional": ((*SCHEMAS, "WtfmCheck", "required"), minus("skill")),
    "a request field that takes null": (field("RollDice", "notation"), {"anyOf": [TEXT, NULL]}),
    "a wider bound": ((*field("WtfmCheck", "modifier"), "maximum"), 2000),
    "a bound that goes": ((*field("WtfmCheck", "modifier"), "minimum"), GONE),
    "a pattern that goes": ((*field("WtfmCheck", "character"), "pattern"), GONE),
    "a choice": ((*SCHEMAS, "Dialect", "enum"), plus("owlbear")),
    "a status": ((*KEYS, "responses", "404"), {"$ref": "#/components/responses/Problem404"}),
    "a reply field": (field("Event", "language"), TEXT),
    "a reply field that is always there": ((*SCHEMAS, "Event", "required"), plus("character")),
    "an event type": ((*SCHEMAS, "EventData", "oneOf"), plus({"$ref": "#/components/schemas/MapShown"})),
    "an error code": ((*CONFLICT, "x-codes"), plus("map_hidden")),
    "a schema": ((*SCHEMAS, "MapShown"), {"type": "object"}),
    "other words": ((*field("RollDice", "notation"), "description"), "A formula"),
}


@pytest.mark.parametrize("release", sorted(backup.parent.name for backup in HERE.glob("*/backup.zip")))
def test_the_api_keeps_all_that_a_release_promised(release):
    frozen = gzip.decompress((HERE / release / "openapi.json.gz").read_bytes())
    assert breaks(json.loads(frozen), json.loads(json.dumps(document()))) == []


@pytest.mark.parametrize("complaint", BREAKS)
def test_a_break_is_caught(complaint):
    assert complaint in "\n".join(breaks(json.loads(FIRST), edited(*BREAKS[complaint])))


@pytest.mark.parametrize("addition", ADDITIONS)
def test_an_addition_passes(addition):
    grown = edited(*ADDITIONS[addition])
    assert grown != json.loads(FIRST)
    assert breaks(json.loads(FIRST), grown) == []
