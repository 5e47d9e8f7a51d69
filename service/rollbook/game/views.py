"""Sessions and members in the shapes that the API gives."""

from msgspec import UNSET

from rollbook.errors import Code, Refusal
from rollbook.game.kept_rolls import without_rolls
from rollbook.game.secrets import Viewer
from rollbook.game.state import Member, State
from rollbook_schemas.character_files import CharacterFile, CharacterSource, SourceHead
from rollbook_schemas.views import CharacterView, Head, MemberView, SessionView


def member_view(member: Member) -> MemberView:
    return MemberView(member.id, member.name, member.role, member.external_id or UNSET)


def character_views(viewer: Viewer, state: State, *, in_play: bool = False) -> list[CharacterView]:
    listed = state.characters.in_play.values() if in_play else state.characters.values()
    return [viewer.character(state, character) for character in listed if viewer.knows_of(character.id, state)]


def character_file(viewer: Viewer, head: Head, state: State, character_id: str) -> CharacterFile:
    """A character of this state, for another session. No roll goes along, nor anything that tells of a hidden one."""
    character = viewer.find(state, character_id)
    if not viewer.sees_sheet(character_id, state):
        raise Refusal(f"The sheet of {character.name} is secret, so only a GM may export it.", Code.forbidden)
    source = CharacterSource(state.id, state.name, character.id, SourceHead(head.seq, head.hash))
    sheet = without_rolls(character.sheet)
    return CharacterFile("rollbook-character", 1, character.name, source, sheet, character.secret, character.shows)


def session_view(viewer: Viewer, head: Head, state: State) -> SessionView:
    return SessionView(
        id=state.id,
        name=state.name,
        system=state.system,
        options=state.options,
        dialect=state.dialect,
        table_dice=state.table_dice,
        sitting=state.sitting,
        closed=state.is_play_closed,
        head=head,
        members=[member_view(member) for member in state.present],
        former_members=[member_view(member) for member in state.members.values() if member.removed],
        characters=character_views(viewer, state),
        table=viewer.without_hidden_rolls(state.table),
        erases_at=state.erases_at or UNSET,
    )
