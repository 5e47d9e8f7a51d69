"""Game actions. A rulebook's routes come from the registry, and nothing here names one."""

import re

from rollbook.api.routes import Routes
from rollbook.game.permissions import PLAYERS
from rollbook.game.play import declare_game_action
from rollbook.game.previews import preview
from rollbook.sessions.reading import ReadContext
from rollbook.systems import Calculator
from rollbook.systems.registry import AnyRulebook
from rollbook_schemas.previews import ActionPreview, PreviewAction

routes = Routes("Play", "What can be done in any system.")


@routes.read("/previews", method="POST", who=PLAYERS)
async def preview_action(reader: ReadContext, body: PreviewAction) -> ActionPreview:
    """Gives a game action's refusal, or what it would do, or its odds. It stores nothing and draws no dice."""
    return await reader.rehearse(preview, body)


def routes_of(rulebook: AnyRulebook) -> Routes:
    its_routes = Routes(rulebook.name, rulebook.credit)
    for action in rulebook.actions:
        name = _operation_id(rulebook, action.type.partition(".")[2])
        its_routes.command(declare_game_action(action, system=rulebook.id, name=name))
    for calculator in rulebook.calculators:
        _add_calculator(its_routes, rulebook, calculator)
    return its_routes


def _operation_id(rulebook: AnyRulebook, name: str) -> str:
    return re.sub(r"\W", "_", f"{rulebook.identifier}_{name}")


def _add_calculator(its_routes: Routes, rulebook: AnyRulebook, calculator: Calculator) -> None:
    async def work_out(body: object) -> object:
        return calculator.work_out(body)

    work_out.__name__, work_out.__doc__ = _operation_id(rulebook, calculator.route), calculator.question.__doc__
    work_out.__annotations__ = {"body": calculator.question, "return": calculator.answer}
    its_routes.plain("POST", f"/v1/systems/{rulebook.id}/{calculator.route}", who="anyone")(work_out)
