"""Another goblin like this one."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import fields, replace

from rollbook.game.judge import Judgement
from rollbook.game.kept_rolls import with_rolls
from rollbook.game.play import declare_game_action
from rollbook.systems import Action, Dice, Fact
from rollbook_schemas.commands import CopyCharacter
from rollbook_schemas.events import CharacterCreated


def copy(scene: Judgement, command: CopyCharacter, _: Dice) -> Iterator[Fact]:
    model = scene.state.character(command.character)  # who may be retired, and kept only to be copied
    sheet = with_rolls(model.sheet, lambda _roll: None)
    absent = (each.name for each in fields(sheet) if each.default is UNSET and getattr(sheet, each.name) is None)
    sheet = replace(sheet, **dict.fromkeys(absent, UNSET))  # as if there had never been a roll
    yield scene.copy_of(model, command, sheet)


copy_character = declare_game_action(
    Action("character-copies", CopyCharacter, copy, gm_only=True, between_sittings=True),
    name="copy_character",
    events=(CharacterCreated,),
    tag="Characters",
)
