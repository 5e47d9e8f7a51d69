"""What can be played in any system."""

from rollbook.game.context import CommandContext
from rollbook.game.declarations import declare, effect
from rollbook.game.permissions import PLAYERS
from rollbook.game.play import declare_game_action
from rollbook.game.state import State
from rollbook.systems import Origin
from rollbook.systems.free_roll import FREE_ROLL
from rollbook.systems.reported_roll import REPORTED_ROLL
from rollbook_schemas.commands import WriteNote
from rollbook_schemas.events import ActionRefused, DiceRolled, NoteWritten
from rollbook_schemas.reported import RollReported
from rollbook_schemas.rewinds import Line

roll_dice = declare_game_action(FREE_ROLL, name="roll_dice", events=(DiceRolled,), tag="Play")
report_roll = declare_game_action(REPORTED_ROLL, name="report_roll", events=(RollReported,), tag="Play")


@declare("POST /notes", NoteWritten, tag="Play", roles=PLAYERS)
def write_note(context: CommandContext[WriteNote]) -> list[Line]:
    return [context.line(NoteWritten(context.command.text), f"notes: {context.command.text}")]


@effect
def _refused(state: State, event: ActionRefused, _: Origin) -> State:
    return state
