"""A game action as it is first made."""

from collections.abc import Iterator
from typing import Any

from rollbook.dice.roles import DiceByRole
from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.game.context import CommandContext, Decided
from rollbook.game.declarations import Declaration
from rollbook.game.judge import Judgement
from rollbook.game.new_characters import Creation, new_character
from rollbook.game.permissions import GM, PLAYERS, require_may_play
from rollbook.game.secrets import GMS, includes
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems import Action
from rollbook.systems.rulebook import HiddenRefusal, tag_of
from rollbook.validation import validated
from rollbook_schemas.commands import Command
from rollbook_schemas.events import ActionRefused, HealthChanged
from rollbook_schemas.rewinds import Line


def declare_game_action(action: Action, *, system: str | None = None, **more: Any) -> Declaration:
    """Declares a rulebook's action, or with no `system` one that every system has."""
    return Declaration(
        command=action.command,
        decide=play,
        route=f"POST /{system}/{action.route}" if system else f"POST /{action.route}",
        roles=GM if action.gm_only else PLAYERS,
        permit=lambda context: require_may_play(context.state, context.actor, action, context.command),
        action=action,
        system=system,
        **more,
    )


def judgement_for(context: CommandContext[Command], audience: str) -> Judgement:
    """A judgement that is ready for the context's command, if that can be played now."""
    state, actor, command, total = context.state, context.actor, context.command, context.total
    state.require_no_deletion("play is closed", Code.session_closed)
    if state.closed and not vocabulary_of(state.system).actions[tag_of(command)].works_between_sittings:
        raise Refusal("Play is closed until the GM begins the next sitting.", Code.session_closed)
    entering = new_character(context, command) if isinstance(command, Creation) else None
    taken = (lambda: total) if total else None
    return Judgement(state, context.action, actor.id, audience, entering, taken, knows_everybody=actor.is_gm)


def play(context: CommandContext[Command]) -> list[Decided]:
    """Decides a game action."""
    judgement = judgement_for(context, context.audience)
    has_spare_dice = vocabulary_of(context.state.system).actions[tag_of(context.command)].has_spare_dice
    try:
        judgement.judge(context.command, DiceByRole(context.dice, context.nonce) if has_spare_dice else context.dice)
    except HiddenRefusal as refusal:
        if context.viewer.sees(refusal.audience):
            raise
        # Being refused would tell the player of a secret, and nobody would know that they had asked. So the attempt is
        # logged for the GMs, and answered as a blind roll is.
        words = f"tries an action that the rules refuse. {refusal.detail}"
        return [Decided(context.fields, [context.line(ActionRefused(refusal.detail), words, audience=GMS)], None)]
    lines = [*judgement.lines, *_spending_lines(context, judgement)] if judgement.spent else judgement.lines
    return [Decided(context.fields, lines, judgement.roll)]


def _spending_lines(context: CommandContext[Command], judgement: Judgement) -> Iterator[Line]:
    """Tells what an open character paid for something hidden, which shows on their sheet anyway."""
    is_blind = context.audience == GMS and not context.actor.is_gm
    audience = context.actor.id if is_blind else context.audience
    for line, spent in judgement.spent:
        character = judgement.state.characters[line.character or ""]
        if not (character.secret or includes(line.audience, audience)):
            text = f"{character.name} spends {spent} on something hidden"
            yield Line(HealthChanged(spent=spent), text, audience, character.id)


def parse_game_action(state: State, fields: dict[str, Any]) -> tuple[Action, Command, dict[str, Any]]:
    """A game action that a request gives in its field `command`, and a copy of its fields."""
    actions, type_ = vocabulary_of(state.system).actions, str(fields.get("type", ""))[:100]
    if not (action := actions.get(type_)):
        detail = f"`command.type` must be one of {', '.join(actions)}.{did_you_mean(type_, actions)}"
        raise Refusal(detail, Code.invalid_request, field="command.type")
    return action, validated(fields, action.command, within="command"), dict(fields)
