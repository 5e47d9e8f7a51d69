"""What a new character has that is no matter for the rules, and so stays when their creation is judged again."""

import re
from collections.abc import Iterable, Sequence
from itertools import count
from typing import NamedTuple

from anyascii import anyascii

from rollbook import limits
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.permissions import require_may_own
from rollbook.game.state import AnyCharacter, State
from rollbook_schemas.commands import Command, CopyCharacter, CreateCharacter
from rollbook_schemas.events import CharacterCreated
from rollbook_schemas.fields import Shows
from rollbook_schemas.rewinds import Line

Creation = CreateCharacter | CopyCharacter


class NewCharacter(NamedTuple):
    """A character who is about to be made."""

    id: str
    owner: str | None
    name: str
    shows: Shows | None = None  # they are at least this secret, whomever they copy


def created_in(lines: Sequence[Line]) -> NewCharacter | None:
    """The character whom these events create, if any."""
    for line in lines:
        if isinstance(created := line.data, CharacterCreated):
            shows = (created.shows or "name") if created.secret else None
            return NewCharacter(line.character or "", created.owner, created.name, shows)
    return None


def require_room_in_play(count: int) -> None:
    """Refuses what would leave this many characters in play, if that passes the limit."""
    if count > limits.CHARACTERS:
        detail = f"A session has at most {limits.CHARACTERS:,} characters in play. Retire some first."
        raise Refusal(detail, Code.limit_reached)


def new_character(
    context: CommandContext[Command], command: Creation, coming: Iterable[NewCharacter] = ()
) -> NewCharacter:
    """The character whom this command would make today. `coming` are those whom the same ruling makes as well."""
    state, coming = context.state, list(coming)

    def is_taken(id_: str) -> bool:
        return bool(state.characters.get_even_gone(id_)) or any(each.id == id_ for each in coming)

    require_room_in_play(len(state.characters.in_play) + len(coming) + 1)
    if state.characters.bytes_out_of_play > limits.RETIRED_BYTES:
        detail = f"This session's retired characters fill its {limits.RETIRED_BYTES // 2**20} MiB for them."
        raise Refusal(detail, Code.limit_reached)
    if command.id and is_taken(command.id):
        raise Refusal(f"The character id '{command.id}' has been used in this session.", Code.already_exists)
    if isinstance(command, CopyCharacter):
        model = state.character(command.character)
        owner, name, shows = model.owner, command.name or _numbered(model, state, coming), state.shows(model.id)
    else:
        owner, name = command.owner if context.actor.is_gm else context.actor.id, command.name
        shows = command.shows if command.secret else None
        require_may_own(state, owner)
        if command.shows != "name" and not command.secret:
            raise Refusal("`shows` is for a character who is `secret`.", Code.invalid_request, field="shows")
    if command.id:
        return NewCharacter(command.id, owner, name, shows)

    words = "-".join(re.findall("[a-z0-9]+", anyascii(name).lower()))[:56].rstrip("-")
    stem = context.random_id() if shows == "nothing" else words or "character"
    ids = (f"{stem}-{number}" if number > 1 else stem for number in count(1))
    return NewCharacter(next(id_ for id_ in ids if not is_taken(id_)), owner, name, shows)


def _numbered(model: AnyCharacter, state: State, coming: list[NewCharacter]) -> str:
    """The model's name with the lowest number that is free."""
    stem, roster = re.sub(r" [0-9]+$", "", model.name)[:190], state.characters
    others = [*roster.in_play.values(), *roster.retired.values(), *roster.gone.values()]
    if model.shows != "nothing":  # a gap in the numbers would tell players of those who show nothing
        others = [each for each in others if each.shows != "nothing"]
    taken = {each.name for each in others} | {each.name for each in coming}
    return next(numbered for number in count(2) if (numbered := f"{stem} {number}") not in taken)
