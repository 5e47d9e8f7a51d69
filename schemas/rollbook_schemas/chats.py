"""Importing an old chat's rolls."""

from typing import Annotated

from rollbook_schemas.base import Input, Value
from rollbook_schemas.fields import Name, about


class ChatImportQuery(Input):
    name: Annotated[Name, about("The session's name. By default it is the world's or the campaign's")] | None = None
    gm_name: Annotated[Name, about("The name of the new GM")] = "GM"


class LeftOut(Value):
    """One kind of thing in a chat that was not imported."""

    what: str
    count: int


class ChatReport(Value):
    """What an import added to its session, and what it left out."""

    rolls: int
    hidden: Annotated[int, about("The rolls that are not public")]
    agree: Annotated[int, about("The rolls whose totals agree with their dice")]
    differ: int
    unread: Annotated[int, about("The rolls whose formulas Rollbook can't read")]
    sittings: Annotated[int, about("How many the session now has")]
    members: int
    users_sharing_a_member: Annotated[int, about("Those beyond the session's limit of members")]
    characters: int
    monsters: Annotated[int, about("The characters who are secret")]
    retired: Annotated[int, about("The monsters who were retired to make room")]
    actors_without_a_character: Annotated[int, about("Those for whom there was no room, or whose character is dead")]
    left_out: list[LeftOut]


class ImportedChat(Value):
    """A new session that holds a chat's rolls. Its GM's token is shown only here."""

    session: Annotated[str, about("Its id")]
    token: str
    report: Annotated[ChatReport, about("A retry of an import that went through has none")] | None
