"""What a session is at one point in its log. It is immutable, so a state that was never committed is just dropped."""

from collections.abc import Container
from hashlib import sha256
from itertools import islice
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.systems import Character
from rollbook.systems.registry import AnyRulebook, rulebook_of
from rollbook_schemas.fields import Role, Shows, TableDice
from rollbook_schemas.invitations import Invitation
from rollbook_schemas.notation import Dialect
from rollbook_schemas.play import Health
from rollbook_schemas.webhooks import WebhookAudience, WebhookFormat

AnyCharacter = Character[Any]


def new_id(kind: str, session_id: str, action: int) -> str:
    """The id of the member, or other such thing, that this action makes. It makes at most one."""
    return f"{kind}_{sha256(f'{session_id}:{action}'.encode()).hexdigest()[:12]}"


class Member(Struct, frozen=True):
    """Somebody who takes part in a session, or once did."""

    id: str
    name: str
    role: Role
    joined: int  # the action that added them
    tokens_from: int  # tokens that were issued before this action are revoked
    removed: bool = False
    external_id: str | None = None
    invitation: str | None = None  # the one that they joined with

    @property
    def is_gm(self) -> bool:
        return self.role == "gm"


class OpenDispute(Struct, frozen=True):
    """A dispute that waits for the GM."""

    seq: int
    target: int
    actor: str
    audience: str


class Webhook(Struct, frozen=True):
    """A webhook that has not ended. Its URL and secret are kept beside the log."""

    id: str
    format: WebhookFormat
    audience: WebhookAudience
    types: tuple[str, ...] | None
    by: str
    added: int  # the action that added it
    paused: bool = False  # by a restore
    resumed: int = 0  # the action that last resumed it


class State(Struct, frozen=True, gc=False):
    """All that a command is decided on. Snapshots store it, so a change to it raises their version."""

    id: str
    system: str
    name: str = ""
    options: Any = None
    dialect: Dialect | None = None
    table_dice: TableDice = "gm"
    sitting: int = 1
    closed: bool = False
    members: dict[str, Member] = {}
    characters: dict[str, AnyCharacter] = {}
    gone: dict[str, AnyCharacter] = {}  # those whose creation is void; their ids are never used again
    table: Any = None  # what the rulebook shares between characters, such as a battle
    disputes: tuple[OpenDispute, ...] = ()
    invitations: dict[str, Invitation] = {}
    webhooks: dict[str, Webhook] = {}

    @property
    def rulebook(self) -> AnyRulebook:
        return rulebook_of(self.system)

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members.values() if not member.removed]

    def member(self, member_id: str) -> Member:
        member = self.members.get(member_id)
        if member is None or member.removed:
            raise Refusal(f"The session has no member with the id '{member_id}'.", Code.not_found)
        return member

    def character(self, character_id: str) -> AnyCharacter:
        if character := self.characters.get(character_id):
            return character
        if character_id in self.gone:
            raise Refusal(f"The creation of the character '{character_id}' is void.", Code.not_found)
        raise self.no_character(character_id)

    def no_character(self, character_id: str) -> Refusal:
        nearest = did_you_mean(character_id, (each.id for each in self.characters.values() if each.shows != "nothing"))
        return Refusal(f"There is no character with the id '{character_id}'.{nearest}", Code.not_found)

    def shows(self, character_id: str | None) -> Shows | None:
        """What players get of a secret character; None for an open one."""
        character = self.characters.get(character_id or "") or self.gone.get(character_id or "")
        return character.shows if character and character.secret else None

    def is_secret(self, character_id: str | None) -> bool:
        return self.shows(character_id) is not None

    def health(self, character: AnyCharacter) -> Health:
        return self.rulebook.health(character.sheet, self.options)

    def with_member(self, member: Member) -> "State":
        return replace(self, members=self.members | {member.id: member})

    def without_ways_in(self, members: Container[str]) -> "State":
        """Ends what these members set up as GMs."""
        return replace(
            self,
            invitations={id_: each for id_, each in self.invitations.items() if each.by not in members},
            webhooks={id_: each for id_, each in self.webhooks.items() if each.by not in members},
        )

    def with_character(self, character: AnyCharacter) -> "State":
        return replace(self, characters=self.characters | {character.id: character})

    def changed_since(self, before: "State") -> list[AnyCharacter]:
        """The characters that are new or were replaced since an earlier state."""
        if self.characters is before.characters:
            return []
        return [each for each in self.characters.values() if before.characters.get(each.id) is not each]


def oldest_first(characters: dict[str, AnyCharacter]) -> dict[str, AnyCharacter]:
    """The rules go round the table in this order, so it must not depend on how the state was reached."""
    return dict(sorted(characters.items(), key=lambda item: item[1].created))


def newcomer_in_place(characters: dict[str, AnyCharacter]) -> dict[str, AnyCharacter]:
    """`oldest_first`, where only the last may be out of place: a rewind can put their creation before another's."""
    last_two = [each.created for each in islice(reversed(characters.values()), 2)]
    return oldest_first(characters) if len(last_two) == 2 and last_two[0] < last_two[1] else characters


def typed(state: State) -> State:
    """A state that was read from JSON, with its system's own types in place of plain objects."""
    rulebook = state.rulebook

    def with_sheets(characters: dict[str, AnyCharacter]) -> dict[str, AnyCharacter]:
        return {
            character.id: replace(character, sheet=msgspec.convert(character.sheet, rulebook.sheet))
            for character in oldest_first(characters).values()
        }

    return replace(
        state,
        options=msgspec.convert(state.options, rulebook.options),
        table=msgspec.convert(state.table, rulebook.table),
        members=dict(sorted(state.members.items(), key=lambda item: item[1].joined)),
        characters=with_sheets(state.characters),
        gone=with_sheets(state.gone),
    )
