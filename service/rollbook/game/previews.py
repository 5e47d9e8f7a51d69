"""What a game action would do, and which ones a character could take. The rules are pure, so this just runs them."""

from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import replace
from fractions import Fraction
from itertools import islice
from typing import Any

import msgspec
from msgspec import UNSET

from rollbook import limits
from rollbook.dice.branches import Branch, TooManyBranches, branches
from rollbook.dice.drawn import DrawnDice, ExtremeFaces, GivenFaces
from rollbook.errors import Code, Refusal
from rollbook.game.context import CommandContext
from rollbook.game.deciding import given_faces, look_up_what_it_names, require_permitted
from rollbook.game.judge import Judgement
from rollbook.game.kept_rolls import rolls_in
from rollbook.game.new_characters import Creation
from rollbook.game.past import History
from rollbook.game.pausable import Pausable
from rollbook.game.play import declare_game_action, judgement_for, parse_game_action
from rollbook.game.rewinds.timeline import RecordedStates, Timeline
from rollbook.game.secrets import PUBLIC, Viewer
from rollbook.game.state import State
from rollbook.game.vocabulary import vocabulary_of
from rollbook.systems import ActsOnRoll, HasOutcome, HasTotal, Offer
from rollbook.systems.rulebook import HiddenRefusal, tag_of
from rollbook_schemas.commands import Command, TakesTotal
from rollbook_schemas.events import Entry
from rollbook_schemas.previews import ActionPreview, OfferView, OutcomeChance, PreviewAction, TotalChance
from rollbook_schemas.rewinds import Line


class DependsOnSecret(Exception):
    """The answer would tell of a character or a roll that is hidden from the one who asks."""


def tried(judgement: Judgement, viewer: Viewer, judge: Callable[[], object]) -> Judgement | Refusal:
    """Has the judgement made, and gives it or the rules' refusal, unless either depends on a secret."""
    result: Judgement | Refusal = judgement
    try:
        judge()
    except Refusal as refusal:
        result = refusal
    audiences = judgement.depends_on
    if isinstance(result, HiddenRefusal):
        audiences.append(result.audience)
    if not all(map(viewer.sees, audiences)):
        raise DependsOnSecret
    return result


def _try(context: CommandContext[Command], dice: DrawnDice) -> Judgement | Refusal:
    judgement = judgement_for(context, PUBLIC)  # how hidden they mean it to be hides nothing from themselves
    return tried(judgement, context.viewer, lambda: judgement.judge(context.command, dice))


def odds(attempt: Callable[[Branch], Judgement | Refusal]) -> Pausable[ActionPreview]:
    """The chance of each outcome and total. It raises the rules' refusal if they refuse however the dice fall."""
    outcomes: dict[str, Fraction] = Counter()  # type: ignore[assignment]
    totals: dict[int, Fraction] = Counter()  # type: ignore[assignment]
    refused = Fraction()
    try:
        for branch in branches():
            if isinstance(result := attempt(branch), Refusal):
                if (refused := refused + branch.chance) == 1:
                    raise result
                continue
            first = result.lines[0].data
            if isinstance(first, HasOutcome) and first.outcome is not None:
                outcomes[str(first.outcome)] += branch.chance
            if isinstance(first, HasTotal) and isinstance(first.total, int):
                totals[first.total] += branch.chance
            yield
    except TooManyBranches:
        return ActionPreview(beyond_bound=True)
    return ActionPreview(
        outcomes=[OutcomeChance(outcome, float(chance)) for outcome, chance in outcomes.items()],
        totals=[TotalChance(total, float(chance)) for total, chance in sorted(totals.items())],
        refused=float(refused) or UNSET,
    )


async def preview(asking: CommandContext[Any], history: History) -> ActionPreview:
    asked: PreviewAction = asking.command
    action, command, _ = parse_game_action(asking.state, asked.command)
    declaration, context = declare_game_action(action, name=action.type), replace(asking, command=command)
    require_permitted(declaration, context, {})
    await look_up_what_it_names(context, history)
    faces = given_faces(declaration, command)
    try:
        dice = ExtremeFaces(highest=False) if faces is None else GivenFaces(faces)
        result = _try(context, dice)
        if faces is None and dice.fallen:
            return await history.run_paced(odds(lambda branch: _try(context, branch)))
        if isinstance(result, Refusal):
            raise result
        return _what_it_would_do(context, result)
    except DependsOnSecret:
        return ActionPreview(hidden=True)


def _what_it_would_do(context: CommandContext[Command], judgement: Judgement) -> ActionPreview:
    viewer, state = context.viewer, context.state
    sheets = (state.characters[id_].sheet for id_ in judgement.looked_at if id_ in state.characters)
    if any(roll.hides and not viewer.sees(roll.audience) for sheet in sheets for roll in rolls_in(sheet)):
        raise DependsOnSecret
    # Others are told nothing of what befalls a secret character in passing, such as at the end of a turn.
    lines: list[Line] = [
        line for line in judgement.lines if viewer.sees(line.audience) or not state.is_secret(line.character)
    ]
    return ActionPreview(events=lines, characters=viewer.changes(state, judgement.state))


async def chance_of(before: State, first: Entry, viewer: Viewer, history: History) -> float | None:
    """The chance that an action had of its outcome, where a preview would have told the viewer."""
    vocabulary = vocabulary_of(before.system)
    if not (isinstance(first.data, HasOutcome) and first.data.outcome and vocabulary.game_action(first.command)):
        return None
    if isinstance(command := vocabulary.command(first.command), Creation | TakesTotal):
        return None

    def attempt(branch: Branch) -> Judgement | Refusal:
        judgement = Judgement(before, first.seq, first.actor, PUBLIC, None)
        return tried(judgement, viewer, lambda: judgement.judge(command, branch))

    try:
        if first.inserted:
            before = await _state_in_its_place(first.seq, history)
        foreseen = await history.run_paced(odds(attempt))
    except DependsOnSecret:
        return None
    except Refusal as refusal:  # today's rules may refuse what yesterday's allowed, or its place may be out of reach
        if refusal.code is Code.unavailable:
            raise
        return None
    return next((each.chance for each in foreseen.outcomes or () if each.outcome == first.data.outcome), None)


async def _state_in_its_place(inserted: int, history: History) -> State:
    timeline = await Timeline.load(history, inserted)
    played = timeline.played[inserted]
    [(ruling, _), *_] = played.replaced
    return await history.run_paced(RecordedStates(timeline, ruling + 1).state_at(played.place))


async def offers(context: CommandContext[Any], history: History) -> list[OfferView]:
    """The offers for the character whose id is the context's command."""
    return await history.run_paced(_offers(context, context.command))


def _offers(context: CommandContext[Command], character_id: str) -> Pausable[list[OfferView]]:
    viewer, rulebook = context.viewer, context.state.rulebook
    viewer.find(context.state, character_id)
    seen = viewer.seen_state()  # so that not even a label can tell a secret
    if not (rulebook.offers and (character := seen.characters.get(character_id))):
        return []
    scene = Judgement(seen, context.action, context.actor.id, PUBLIC, None)
    views: list[OfferView] = []
    for offer in islice(rulebook.offers(scene, character), limits.OFFERS):
        views += _if_it_would_work(context, offer)
        yield
    return views


def _if_it_would_work(asking: CommandContext[Command], offer: Offer) -> Iterator[OfferView]:
    system = asking.state.system
    action = vocabulary_of(system).actions[tag_of(offer.command)]
    is_own = action in asking.state.rulebook.actions
    declaration = declare_game_action(action, system=system if is_own else None, name=action.type)
    context = replace(asking, command=offer.command)
    try:
        require_permitted(declaration, context, {})
        if isinstance(_try(context, ExtremeFaces(highest=False)), Refusal):
            return
    except Refusal:
        return
    except DependsOnSecret:
        # The roll that it follows up is one that they see, so only what comes of it is secret, as a monster's wound is.
        if not (isinstance(offer.command, ActsOnRoll) and offer.command.of):
            return
    said = {
        each.encode_name
        for each in msgspec.structs.fields(offer.command)
        if getattr(offer.command, each.name) not in (each.default, {})
    }
    fields = msgspec.json.decode(msgspec.json.encode(offer.command))
    command = {name: value for name, value in fields.items() if name == "type" or name in said - {*offer.needs}}
    route = (declaration.route or "").removeprefix("POST ")
    placing = (offer.about or UNSET, offer.brief or UNSET, offer.draft or UNSET, offer.most_targets or UNSET)
    yield OfferView(offer.label, command, route, list(offer.needs), *placing)
