"""Who may ask for what. This is asked once, when a command is made, and never again in a rewind."""

from collections.abc import Collection

from rollbook.errors import Code, Refusal
from rollbook.game.secrets import Viewer
from rollbook.game.state import AnyCharacter, Member, State
from rollbook.systems import Action, NamesCharacter
from rollbook_schemas.commands import Command, CreateCharacter
from rollbook_schemas.fields import Role

GM: tuple[Role, ...] = ("gm",)
PLAYERS: tuple[Role, ...] = ("gm", "player")
MEMBERS: tuple[Role, ...] = ("gm", "player", "spectator")


def require_role(member: Member, roles: Collection[Role]) -> None:
    if member.role not in roles:
        who = "a GM or a player" if "player" in roles else "a GM"
        raise Refusal(f"Only {who} may do this, and you are a {member.role}.", Code.forbidden)


def require_owner(member: Member, character: AnyCharacter) -> None:
    if not member.is_gm and character.owner != member.id:
        raise Refusal(f"{character.name} is not your character; only their owner or a GM may do this.", Code.forbidden)


def require_may_own(state: State, member_id: str | None) -> None:
    if member_id and (member := state.member(member_id)).role == "spectator":
        raise Refusal(f"{member.name} is a spectator, and can't own a character.")


def require_table_dice(state: State, member: Member) -> None:
    if state.table_dice == "nobody" or (state.table_dice == "gm" and not member.is_gm):
        who = "nobody" if state.table_dice == "nobody" else "only a GM"
        detail = f"In this session {who} may send `faces`. Leave them out, or have the GM change `table_dice`."
        raise Refusal(detail, Code.forbidden)


def require_may_play(state: State, member: Member, action: Action, command: Command) -> None:
    if member.is_gm:
        return
    if isinstance(command, CreateCharacter) and (
        command.secret or command.shows != "name" or command.owner not in (None, member.id)
    ):
        raise Refusal("Only a GM may make a character secret, or give it to somebody else.", Code.forbidden)
    if isinstance(command, NamesCharacter) and command.character:
        require_owner(member, Viewer.of(member, state).find(state, command.character))
    for other in action.picks_from_sheets(command) if action.picks_from_sheets else ():
        if (character := Viewer.of(member, state).find(state, other)).secret:
            raise Refusal(f"The sheet of {character.name} is secret, so only a GM may pick from it.", Code.forbidden)
    if action.check_player:
        action.check_player(command)
