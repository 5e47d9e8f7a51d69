"""Finds the move that a command asks for, and reads its inputs from the character's own sheet. No die is drawn yet."""

from collections.abc import Mapping
from functools import lru_cache
from itertools import chain
from typing import Any

from rollbook.dice import Formula
from rollbook.dice.drawn import ExtremeFaces, GivenFaces
from rollbook.dice.repeating import dice_in
from rollbook.errors import Code, Refusal, did_you_mean
from rollbook.systems.generic.moves.expressions import within_bounds
from rollbook.systems.generic.moves.formulas import formula_with
from rollbook.systems.generic.moves.rules import CompiledMove, Rules
from rollbook.systems.generic.moves.scope import Fault
from rollbook.systems.names import Named, find, is_among, normalized, require_each_once
from rollbook_schemas.games import InputRule
from rollbook_schemas.generic import SavedMove, Sheet, Stat, Track
from rollbook_schemas.notation import Dialect

MOST_DICE_IN_AN_INPUT = 100
MOST_TEXT_CHARACTERS = 200

Inputs = Mapping[str, int | str]


def find_move(rules: Rules, sheet: Sheet, name: str) -> tuple[CompiledMove, SavedMove | None]:
    """The game's move of this name, or the one that the sheet's saved move of this name stands for."""
    saved = find(name, sheet.moves or ())
    if move := rules.moves.get(normalized(saved.move if saved else name)):
        return move, saved
    known = [each.name for each in chain[Named](rules.game.moves, () if saved else sheet.moves or ())]
    name = saved.move if saved else name
    detail = f"{rules.game.name} has no move '{name}'.{did_you_mean(name, known)} There are: {', '.join(known)}."
    raise Refusal(detail, Code.invalid_request, field="move")


def read_inputs(rules: Rules, move: CompiledMove, sheet: Sheet, dialect: Dialect | None, *given: Inputs) -> Inputs:
    """Each of the move's inputs by its normalized name. Later ones among those `given` replace earlier ones."""
    typed = {}
    for inputs in given:
        require_each_once(inputs, "inputs")
        for name, value in inputs.items():
            if normalized(name) not in move.inputs:
                known = [each.name for each in move.definition.inputs]
                fault = f"there is no such input.{did_you_mean(name, known)} It has: {', '.join(known) or 'none'}."
                raise _refusal(move, name, fault)
            typed[normalized(name)] = value
    values = {}
    for name, rule in move.inputs.items():
        try:
            values[name] = _value(rules, rule, typed.get(name), sheet, dialect)
        except Fault as fault:
            raise _refusal(move, rule.name, str(fault)) from None
    return values


def with_other_inputs(command: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """An amendment's changes, with the inputs that it does not name as they were. Null takes an input away."""
    if not isinstance(changed := changes.get("inputs"), dict):
        return changes
    is_same_move = normalized(str(changes.get("move", command["move"]))) == normalized(command["move"])
    old = (command.get("inputs") or {}) if is_same_move else {}
    for name, value in changed.items():
        if value is None and not is_among(name, old):
            detail = f"That move was given no input '{name}' to take away.{did_you_mean(name, old)}"
            raise Refusal(detail, Code.invalid_request, field=f"changes.inputs.{name}")
    kept = {name: value for name, value in old.items() if not is_among(name, changed)}
    return changes | {"inputs": kept | {name: value for name, value in changed.items() if value is not None}}


def _refusal(move: CompiledMove, name: str, fault: str) -> Refusal:
    field = f"inputs.{name}"
    return Refusal(f"In the move '{move.definition.name}', `{field}`: {fault}", Code.invalid_request, field=field)


def _value(rules: Rules, rule: InputRule, typed: int | str | None, sheet: Sheet, dialect: Dialect | None) -> int | str:
    value = rule.default if typed is None or not str(typed).strip() else typed
    if rule.type == "number":
        return _number(rules, rule, value or 0, sheet, dialect)
    text = " ".join(str("" if value is None else value).split())
    if rule.type == "formula":
        if fault := _why_it_can_not_be_rolled(input_formula(rules, text or "0", sheet, dialect)):
            raise Fault(fault)
        return text or "0"
    if len(text) > MOST_TEXT_CHARACTERS:
        raise Fault(f"it may have {MOST_TEXT_CHARACTERS} characters.")
    if rule.type == "stat":
        allowed = [each.name for each in chain[Named](sheet.stats, rules.game.stats)]
    elif not text:
        return text
    elif rule.type == "track":
        allowed = [each.name for each in sheet.tracks]
    elif not (allowed := list(rule.choices)):
        return text
    for each in allowed:
        if normalized(each) == normalized(text):
            return each
    choices = ", ".join(dict.fromkeys(allowed)) or "this sheet"
    if not text:
        raise Fault(f"it is missing. Give one of {choices}.")
    raise Fault(f"'{text}' is not one of {choices}.{did_you_mean(text, allowed)}")


def _number(rules: Rules, rule: InputRule, value: int | str, sheet: Sheet, dialect: Dialect | None) -> int:
    if isinstance(value, str):
        formula = input_formula(rules, value, sheet, dialect)
        if dice_in(formula):
            raise Fault("it is a number, so its formula can't have dice.")
        try:
            value = within_bounds(formula.roll(GivenFaces(())).total)
        except Refusal as refusal:
            raise Fault(refusal.detail) from None
    if rule.min is not None and value < rule.min:
        raise Fault(f"it is {value}, and must be at least {rule.min}.")
    if rule.max is not None and value > rule.max:
        raise Fault(f"it is {value}, and must be at most {rule.max}.")
    return value


def input_formula(rules: Rules, text: str, sheet: Sheet, dialect: Dialect | None) -> Formula:
    """A formula that somebody typed, which can read this sheet and nothing else."""
    return _input_formula(rules, text, sheet.stats, sheet.tracks, dialect)


@lru_cache(maxsize=1024)
def _input_formula(
    rules: Rules, text: str, stats: tuple[Stat, ...], tracks: tuple[Track, ...], dialect: Dialect | None
) -> Formula:
    def value_of(name: str) -> int:
        if track := find(name, tracks):
            return track.current
        values = rules.stats_of(Sheet(stats, tracks, (), ()))
        if normalized(name) not in values:
            nearest = did_you_mean(name, [*values, *(each.name for each in tracks)])
            raise Fault(f"the character's own sheet has no stat or track '{name}'.{nearest}")
        return values[normalized(name)]

    try:
        formula = formula_with(text, dialect, value_of)
    except Refusal as refusal:
        raise Fault(refusal.detail) from None
    if formula.visibility != "public":
        raise Fault("a formula can't hide a move. Send `visibility` for that.")
    if dice_in(formula) > MOST_DICE_IN_AN_INPUT:
        raise Fault(f"it may have {MOST_DICE_IN_AN_INPUT} dice.")
    return formula


@lru_cache(maxsize=1024)
def _why_it_can_not_be_rolled(formula: Formula) -> str | None:
    """What goes wrong with every die at its lowest face, or at its highest."""
    try:
        for highest in (False, True):
            formula.roll(ExtremeFaces(highest=highest))
    except Refusal as refusal:
        return refusal.detail
    return None


def require_sound_inputs(rules: Rules) -> None:
    """Refuses a game in which an input has fields that its type has no use for, or a default that it would refuse."""
    new_sheet = Sheet((), tuple(Track(each.name, 1, 0) for each in rules.game.tracks), (), ())
    for move in rules.game.moves:
        for rule in move.inputs:
            try:
                if (rule.choices and rule.type != "text") or (
                    rule.type != "number" and (rule.min, rule.max) != (None, None)
                ):
                    raise Fault('`choices` are for the type "text", and `min` and `max` for "number".')
                if rule.type != "stat":
                    _value(rules, rule, None, new_sheet, None)
            except Fault as fault:
                detail = f"In the move '{move.name}', the input `{rule.name}` or its `default`: {fault}"
                raise Refusal(detail, Code.invalid_request, field="options.game") from None
