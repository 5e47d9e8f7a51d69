"""A character comes from another session, as a file."""

from collections.abc import Iterator
from copy import copy
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook.errors import Code, Refusal
from rollbook.game.judge import Judgement
from rollbook.game.kept_rolls import without_rolls
from rollbook.game.play import declare_game_action
from rollbook.game.state import AnyCharacter
from rollbook.systems import Action, Character, Dice, Fact
from rollbook.systems.correcting import Corrections
from rollbook.systems.registry import AnyRulebook
from rollbook.validation import validated
from rollbook_schemas.character_files import ImportCharacter
from rollbook_schemas.events import CharacterCreated


def bring_in(scene: Judgement, command: ImportCharacter, _: Dice) -> Iterator[Fact]:
    rulebook, source = scene.state.rulebook, command.source
    character = Character(scene.new_id, command.name, None, command.secret, False, 0, _read(command.sheet, rulebook))
    character = replace(character, sheet=rulebook.admit(scene, character))
    if scene.state.health(character).status == "dead":
        raise character.refusal("would be dead in this session. Export them as they were before, with `?at=`.")
    words = (
        f"enters from {source.session_name}, as of its event {source.head.seq} "
        f"(session {source.session}, head {source.head.hash[:12]})"
    )
    yield scene.create(command, _as_corrected(scene, character), words)


def _read(fields: dict[str, Any], rulebook: AnyRulebook) -> Any:
    """The file's sheet, less any roll: its number and its audience would mean something else here."""
    if (system := fields.get("system", rulebook.id)) != rulebook.id:
        detail = f"This character plays '{str(system)[:64]}', and the session plays '{rulebook.id}'."
        raise Refusal(detail, Code.wrong_system, field="sheet.system")
    sheet = validated(fields, rulebook.sheet, within="sheet")
    _require_all_read(fields, msgspec.to_builtins(sheet), "sheet")
    return without_rolls(sheet)


def _require_all_read(given: object, read: object, field: str) -> None:
    """Refuses what a sheet has no field for, which would be lost without a word, and what the log can't hold."""
    if isinstance(given, dict) and isinstance(read, dict):
        for name, value in given.items():
            if not name.isascii() or (name not in read and value):  # a sheet may leave its empty fields out
                unknown = f"{field}.{name[:100]}"
                raise Refusal(f"`{unknown}` is unknown.", Code.invalid_request, field=unknown)
            _require_all_read(value, read.get(name), f"{field}.{name}")
    elif isinstance(given, list) and isinstance(read, list | tuple):
        for place, (value, as_read) in enumerate(zip(given, read, strict=False)):
            _require_all_read(value, as_read, f"{field}[{place}]")
    elif isinstance(given, float) or (isinstance(given, int) and abs(given) >= 2**53):
        raise Refusal(f"`{field}` must be a whole number of at most 15 digits.", Code.invalid_request, field=field)


def _as_corrected(scene: Judgement, character: AnyCharacter) -> Any:
    """The sheet as a correction of all its fields would leave it, if the rulebook has corrections."""
    for action in scene.state.rulebook.actions:
        if isinstance(action, Corrections):
            with_them = copy(scene)
            with_them.state = scene.state.with_characters(character)
            return action.settle_whole(with_them, character)
    return character.sheet


import_character = declare_game_action(
    Action("character-imports", ImportCharacter, bring_in, gm_only=True, between_sittings=True),
    name="import_character",
    events=(CharacterCreated,),
    tag="Characters",
)
