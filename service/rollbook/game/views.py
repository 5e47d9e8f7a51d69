"""Sessions and members in the shapes that the API gives."""

from msgspec import UNSET

from rollbook.game.secrets import Viewer
from rollbook.game.state import Member, State
from rollbook_schemas.views import CharacterView, Head, MemberView, SessionView


def member_view(member: Member) -> MemberView:
    return MemberView(member.id, member.name, member.role, member.external_id or UNSET)


def character_views(viewer: Viewer, state: State, *, in_play: bool = False) -> list[CharacterView]:
    listed = state.characters.in_play.values() if in_play else state.characters.values()
    return [viewer.character(state, character) for character in listed if viewer.knows_of(character.id, state)]


def session_view(viewer: Viewer, head: Head, state: State) -> SessionView:
    return SessionView(
        id=state.id,
        name=state.name,
        system=state.system,
        options=state.options,
        dialect=state.dialect,
        table_dice=state.table_dice,
        sitting=state.sitting,
        closed=state.closed,
        head=head,
        members=[member_view(member) for member in state.present],
        former_members=[member_view(member) for member in state.members.values() if member.removed],
        characters=character_views(viewer, state),
        table=viewer.without_hidden_rolls(state.table),
    )
