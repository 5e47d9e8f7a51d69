"""The most work that a move can take. It is known before any die is drawn, and depends on no sheet."""

from rollbook.systems.names import is_among
from rollbook_schemas import games
from rollbook_schemas.games import Game, Step
from rollbook_schemas.generic import MOST_OF_A_KIND

MOST_WORK = 3000  # in one action
_FORMULA_WORK = 5


def work_of(step: Step, game: Game, trigger_work: int) -> int:
    """The work of a step for one character. `trigger_work` is the most that moving a track can set off."""
    match step:
        case games.RollStep():
            adding = (each for each in game.conditions if each.adds and is_among(step.tag or "", each.to))
            return 1 + _FORMULA_WORK * (1 + len(step.plus) + len(list(adding)))
        case games.SetStep() if step.track.endswith("*"):
            return MOST_OF_A_KIND + len(game.tracks) * trigger_work
        case games.WoundStep() | games.HealStep() | games.ChangeStep() | games.SetStep():
            return 1 + trigger_work
    return 1
