"""What a session is at one point in its log. It is immutable, so a state that was never committed is just dropped."""

from collections.abc import Callable, Collection, Container, Iterable
from hashlib import sha256
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from rollbook import limits
from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.game.roster import AnyCharacter as AnyCharacter
from rollbook.game.roster import Roster, oldest_first
from rollbook.systems.registry import AnyRulebook, rulebook_of
from rollbook_schemas.fields import Role, Shows, TableDice
from rollbook_schemas.invitations import Invitation
from rollbook_schemas.notation import Dialect
from rollbook_schemas.play import Health
from rollbook_schemas.webhooks import WebhookAudience, WebhookFormat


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
    characters: Roster = Roster()
    table: Any = None  # what the rulebook shares between characters, such as a battle
    disputes: tuple[OpenDispute, ...] = ()
    invitations: dict[str, Invitation] = {}
    webhooks: dict[str, Webhook] = {}
    erases_at: str | None = None  # if a GM has deleted the session
    own_storage_limit: int | None = None  # if the operator has given it one

    @property
    def rulebook(self) -> AnyRulebook:
        return rulebook_of(self.system)

    @property
    def present(self) -> list[Member]:
        return [member for member in self.members.values() if not member.removed]

    @property
    def gms(self) -> list[Member]:
        return [member for member in self.present if member.is_gm]

    @property
    def is_play_closed(self) -> bool:
        return self.closed or bool(self.erases_at)

    @property
    def storage_limit(self) -> int:
        return self.own_storage_limit or limits.STORAGE_BYTES

    def require_no_deletion(self, consequence: str, code: Code = Code.deletion_pending) -> None:
        if self.erases_at:
            detail = f"This session will be erased on {self.erases_at[:10]}, so {consequence}. A GM can call that off."
            raise Refusal(detail, code)

    def member(self, member_id: str) -> Member:
        member = self.members.get(member_id)
        if member is None or member.removed:
            raise Refusal(f"The session has no member with the id '{member_id}'.", Code.not_found)
        return member

    def character(self, character_id: str) -> AnyCharacter:
        if character := self.characters.get(character_id):
            return character
        if character_id in self.characters.gone:
            raise Refusal(f"The creation of the character '{character_id}' is void.", Code.not_found)
        raise self.no_character(character_id)

    def no_character(self, character_id: str) -> Refusal:
        known = (each.id for each in self.characters.in_play.values() if each.shows != "nothing")
        nearest = did_you_mean(character_id, known)
        return Refusal(f"There is no character with the id '{character_id}'.{nearest}", Code.not_found)

    def shows(self, character_id: str | None) -> Shows | None:
        """What players get of a secret character; None for an open one."""
        character = self.characters.get_even_gone(character_id) if character_id else None
        return character.shows if character and character.secret else None

    def is_secret(self, character_id: str | None) -> bool:
        return self.shows(character_id) is not None

    def health(self, character: AnyCharacter) -> Health:
        return self.rulebook.health(character.sheet, self.options)

    def with_member(self, member: Member) -> "State":
        return replace(self, members=self.members | {member.id: member})

    def without_invitations_and_webhooks(self, members: Container[str]) -> "State":
        """The state without the invitations and webhooks that these members made."""
        return replace(
            self,
            invitations={id_: each for id_, each in self.invitations.items() if each.by not in members},
            webhooks={id_: each for id_, each in self.webhooks.items() if each.by not in members},
        )

    def with_characters(self, *characters: AnyCharacter) -> "State":
        if not characters:
            return self
        return replace(self, characters=self.characters.with_characters(characters, self.rulebook.is_at_rest))

    def with_sheets(self, characters: Iterable[AnyCharacter], change: Callable[[Any], Any]) -> "State":
        """The state with each of these characters' sheets passed through a function."""
        changed = [replace(each, sheet=new) for each in characters if (new := change(each.sheet)) is not each.sheet]
        return self.with_characters(*changed)

    def changed_since(self, before: "State", among: Collection[str] | None = None) -> list[AnyCharacter]:
        """The characters that are new or were replaced since an earlier state, oldest first."""
        roster = self.characters
        return [each for id_ in roster.differing_from(before.characters, among) if (each := roster.get(id_))]


def typed(state: State) -> State:
    """A state that was read from JSON, with its system's own types in place of plain objects."""
    rulebook, roster = state.rulebook, state.characters

    def with_sheets(characters: dict[str, AnyCharacter]) -> dict[str, AnyCharacter]:
        return {
            character.id: replace(character, sheet=msgspec.convert(character.sheet, rulebook.sheet))
            for character in oldest_first(characters.values())
        }

    return replace(
        state,
        options=msgspec.convert(state.options, rulebook.options),
        table=msgspec.convert(state.table, rulebook.table),
        members=dict(sorted(state.members.items(), key=lambda item: item[1].joined)),
        characters=replace(
            roster,
            in_play=with_sheets(roster.in_play),
            retired=with_sheets(roster.retired),
            gone=with_sheets(roster.gone),
        ),
    )
