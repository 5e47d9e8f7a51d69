"""Another goblin like this one."""

from collections.abc import Iterator

from rollbook.game.judge import Judgement
from rollbook.game.kept_rolls import without_rolls
from rollbook.game.play import declare_game_action
from rollbook.systems import Action, Dice, Fact
from rollbook_schemas.commands import CopyCharacter
from rollbook_schemas.events import CharacterCreated


def copy(scene: Judgement, command: CopyCharacter, _: Dice) -> Iterator[Fact]:
    model = scene.state.character(command.character)  # who may be retired, and kept only to be copied
    yield scene.copy_of(model, command, without_rolls(model.sheet))


copy_character = declare_game_action(
    Action("character-copies", CopyCharacter, copy, gm_only=True, between_sittings=True),
    name="copy_character",
    events=(CharacterCreated,),
    tag="Characters",
)
