"""A character as a file, which takes them from one session to another."""

from typing import Annotated, Any, Literal

from msgspec import Meta

from rollbook_schemas.base import Input, Value
from rollbook_schemas.commands import CreateCharacter
from rollbook_schemas.fields import AnySheet, Key, Name, Seq, Shows, defined_as

FileFormat = Literal["rollbook-character"]

_KEN = {"will": 2, "thaum": -1, "force": 0, "move": 1, "wounds": 0, "armour": "none", "rolled_one": False}


class SourceHead(Input):
    """The last event of the log that a character was exported from."""

    seq: Seq
    hash: Annotated[str, Meta(pattern=r"\A[0-9a-f]{64}\Z", description="64 hex digits", examples=["9c" * 32])]


class CharacterSource(Input):
    """Where a character was exported from. That session's archive can bear it out; the file alone proves nothing."""

    session: Annotated[Key, Meta(examples=["0b6f1c5e-3a52-4f0e-9d47-6c1e8a2b7f90"])]
    session_name: Annotated[Name, Meta(examples=["The Sunken Keep"])]
    character: Annotated[Key, Meta(examples=["ken"])]
    head: SourceHead


class CharacterFile(Value, omit_defaults=True):
    """An exported character, to be posted to another session's `/character-imports`. It holds no roll."""

    format: FileFormat
    version: Literal[1]
    name: str
    source: CharacterSource
    sheet: AnySheet
    secret: bool = False
    shows: Shows = "name"


class ImportCharacter(CreateCharacter, tag="character.import", kw_only=True):
    """Makes a character from an exported file. Add `owner` to the file's fields to give them to a player."""

    format: FileFormat
    version: Literal[1]
    source: CharacterSource
    sheet: Annotated[dict[str, Any], defined_as("Sheet"), Meta(examples=[{"system": "wtfm"} | _KEN])]
