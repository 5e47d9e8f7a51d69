"""Examples. A request's is made from its fields' own, and readers build a reply's from the parts here."""

from collections.abc import Mapping
from typing import Any

from rollbook.api.openapi.schemas import PREFIX, Json, without_null
from rollbook_schemas import wtfm
from rollbook_schemas.events import DiceRolled, Die, Event, Proof, Roll
from rollbook_schemas.notation import RolledDie, RolledTerm
from rollbook_schemas.play import Health
from rollbook_schemas.views import ActionChange, CharacterView, Head, MemberView

_ADA = MemberView("m_3f9a1c07b2e4", "Ada", "player")
_HEAD = Head(4, "9c" * 32)
_TEXT = "Ken rolls: 1d20 (14) + 2 = 16"
_D20 = RolledTerm(notation="1d20", value=14, dice=(RolledDie(sides=20, face=14, value=14, fate="kept"),))

REPLY_PARTS = (
    _ADA,
    _HEAD,
    Event(
        seq=_HEAD.seq,
        action=_HEAD.seq,
        at="2026-12-25T19:04:11.204Z",
        actor=_ADA.id,
        sitting=1,
        visibility="public",
        character="ken",
        text=_TEXT,
        data=DiceRolled("1d20 + 2", "1d20 + 2", label=None, total=16, rounded=False, terms=(_D20,)),
        command={"type": "dice.roll", "notation": "1d20 + 2", "character": "ken"},
        roll=Roll("server", (Die(sides=20, face=14),)),
        nonce="5f" * 32,
        proof=Proof(digest="e1" * 32, next="07" * 32, hash=_HEAD.hash),
        status="standing",
    ),
    CharacterView(
        "ken",
        "Ken",
        owner=_ADA.id,
        secret=False,
        retired=False,
        health=Health(current=2, max=3, status="hurt"),
        sheet=wtfm.Sheet(will=2, thaum=-1, force=0, move=1, wounds=1, armour="none", rolled_one=False),
    ),
    ActionChange(_HEAD.seq, "void", before=_TEXT, after=None, why="The GM struck it."),
)


def request_example(schema: Json, schemas: Mapping[str, Json]) -> Any:
    """From the examples on the required fields, and on those that are marked as usually given."""
    schema = without_null(schema)
    if "$ref" in schema:
        schema = schemas[schema["$ref"].removeprefix(PREFIX)] | schema
    if given := schema.get("examples") or schema.get("enum"):
        return given[0]
    match schema.get("type"):
        case "object":
            return {
                name: request_example(field, schemas)
                for name, field in schema.get("properties", {}).items()
                if name in schema["required"] or _is_usual_anywhere(without_null(field))
            }
        case "array":
            return [request_example(schema["items"], schemas)]
        case "integer":
            return max(schema.get("minimum", 1), 1)
        case "boolean":
            return True
    return schema.get("const", "text")


def _is_usual_anywhere(field: Json) -> bool:
    """Whether a field is usually given, and needs nothing else to be set, such as a session's game."""
    cases = field.get("x-only-if") or [{}]
    return bool(field.get("x-usual")) and any(True not in case.values() for case in cases)
