"""What belongs to a character in any system: a name, an owner, and being secret or retired."""

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.new_characters import require_room_in_play
from rollbook.game.permissions import PLAYERS, require_may_own, require_owner
from rollbook.game.secrets import GMS, PUBLIC
from rollbook.game.state import AnyCharacter, State
from rollbook.systems import Character, Origin
from rollbook.systems.correcting import with_fields
from rollbook_schemas.commands import EditCharacter
from rollbook_schemas.corrections import CharacterCorrected
from rollbook_schemas.events import CharacterCreated, CharacterEdited, HealthChanged
from rollbook_schemas.rewinds import Line

_SHOWN = {"name": "the name", "nothing": "nothing", "rolls": "the rolls"}


@effect
def _created(state: State, event: CharacterCreated, origin: Origin) -> State:
    id_, sheet = origin.character or "", msgspec.convert(event.sheet, state.rulebook.sheet)
    made = Character(id_, event.name, event.owner, event.secret, False, origin.action, sheet)
    made = replace(made, external_id=event.external_id or None, shows=event.shows or "name")
    return state.with_characters(made)


@effect
def _corrected(state: State, event: CharacterCorrected, origin: Origin) -> State:
    character = state.characters[origin.character or ""]
    return state.with_characters(replace(character, sheet=with_fields(character.sheet, event.after)))


def _require_may_edit(context: CommandContext[EditCharacter], character: str) -> None:
    command = context.command
    require_owner(context.actor, context.viewer.find(context.state, character))
    if not context.actor.is_gm and (command.owner, command.secret, command.retired, command.shows) != (UNSET,) * 4:
        raise Refusal("An owner may change only the `name`; the rest is for a GM.", Code.forbidden)


@declare(
    "PATCH /characters/{character}",
    CharacterEdited,
    HealthChanged,
    tag="Characters",
    roles=PLAYERS,
    permit=_require_may_edit,
)
def edit_character(context: CommandContext[EditCharacter], character: str) -> list[Line]:
    state, command, edited = context.state, context.command, context.state.character(character)
    changes = CharacterEdited(command.name, command.owner, command.secret, command.retired, command.shows)
    # One edit may rename an unmet character and open them. The players must not learn the old name from it.
    name = command.name if command.name and command.secret is False and edited.shows == "nothing" else edited.name
    words = []
    if command.name is not UNSET:
        words.append(f"renames {name} to {command.name}" if name == edited.name else f"names {name}")
    if command.owner is not UNSET:
        require_may_own(state, command.owner)
        words.append(f"gives {name} to {state.members[command.owner].name if command.owner else 'the GMs'}")
    if command.secret is not UNSET:
        words.append(f"makes {name} secret" if command.secret else f"stops keeping {name} secret")
    if command.retired is not UNSET:
        if edited.retired and not command.retired:
            require_room_in_play(len(state.characters.in_play) + 1)
        words.append(f"{'retires' if command.retired else 'brings back'} {name}")
    if command.shows is not UNSET:
        _require_may_show(edited, command)
        words.append(f"lets players see {_SHOWN[command.shows]} of {name}")
    if not words:
        raise Refusal("Give at least one of `name`, `owner`, `secret`, `shows` and `retired`.", Code.invalid_request)

    # Everybody learns that a sheet opens or closes, so that their clients can fetch or drop it.
    audience = GMS if edited.secret and command.secret is not False else PUBLIC
    return [context.line(changes, ", and ".join(words), audience=audience, character=character)]


def _require_may_show(character: AnyCharacter, command: EditCharacter) -> None:
    if command.shows != "name" and not (character.secret if command.secret is UNSET else command.secret):
        raise Refusal("`shows` is for a character who is `secret`.", Code.invalid_request, field="shows")
    if command.shows == "nothing" and character.shows != "nothing":
        raise Refusal(f"The players have seen {character.name}, so it is too late to show nothing.", field="shows")


@effect
def _edited(state: State, event: CharacterEdited, origin: Origin) -> State:
    if not (character := state.characters.get(origin.character or "")):  # a rewind may have voided its creation
        return state
    changes = {name: value for name, value in asdict(event).items() if value is not UNSET}
    edited = replace(character, **changes)
    return state.with_characters(edited if edited.secret else replace(edited, shows="name"))
