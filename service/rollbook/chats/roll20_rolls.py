"""A roll in a Roll20 chat archive: as the page shows it, or as the page's `msgdata` holds it."""

import re
from collections.abc import Iterator, Sequence
from itertools import groupby
from typing import Any, NamedTuple

from bs4 import BeautifulSoup, Tag

from rollbook.chats.chat import MOST_DICE, Result, list_in, number_in, object_in
from rollbook.dice.drawn import GivenFaces
from rollbook.dice.reader import read
from rollbook.errors import Refusal

_LABEL = re.compile(r"\[[^\[\]]*\]")
_TERM = re.compile(r"(?<![a-z\d])(?P<count>\d*)(?:d *(?P<sides>\d+|f|%)(?P<modifiers>[a-z\d!<>=]*)|t\[\])")
_ARITHMETIC = re.compile(r"(?:floor|ceil|round|abs)?\([\d .+*/-]{1,100}\)")
_DEEPEST_BRACKETS = 5
_NUMBER = re.compile(r"-?\d+(?:\.\d+)?")
_ROLLING = re.compile(r"^\s*(?:\(.*?\))?\s*rolling\s*", re.IGNORECASE)
_SIDES_IN_CLASS = re.compile(r"d(\d{1,7})")
_FUDGE_FACES = {"+": 1, "-": -1}
_MODIFIERS = {"compounding": "!!", "penetrating": "!p", "reroll": "r", "keep": "k", "drop": "d"}


class _Term(NamedTuple):
    """Dice of one kind. `sides` is a number, `f` for Fudge dice, or `%`; a table has none."""

    sides: str | None
    modifiers: str = ""


class _Shown(NamedTuple):
    """A die as Roll20 shows it, which is not always its face."""

    value: object
    is_dropped: bool


def shown_results(message: Tag) -> Iterator[Result | None]:
    """The rolls with dice in a message of the page. None stands for one that can't be read."""
    formula, total = message.find(class_="formula"), message.find(class_="rolled")
    if formula and (dice := message.find_all(class_="diceroll")):
        runs = [list(run) for _, run in groupby(dice, key=lambda die: id(die.parent))]
        yield _shown_result(_ROLLING.sub("", formula.get_text()), runs, total.get_text() if total else "")
    for inline in message.find_all(class_="inlinerollresult"):
        title = str(inline.get("title") or inline.get("original-title") or "")  # it moves once it has been shown
        if "basicdiceroll" in title:
            tooltip = BeautifulSoup(f"<p>{title}</p>", "html.parser")
            formula_text = _ROLLING.sub("", tooltip.get_text()).rpartition(" = ")[0]
            if runs := _inline_runs(tooltip):
                yield _shown_result(formula_text, runs, inline.get_text())


def _inline_runs(tooltip: Tag) -> list[list[Tag]]:
    """The dice of each term, which stand in one pair of brackets with a `+` between them."""
    runs: list[list[Tag]] = []
    for die in tooltip.find_all(class_="basicdiceroll"):
        if not runs or str(die.previous_sibling).strip() != "+":
            runs.append([])
        runs[-1].append(die)
    return runs


def _shown_result(formula: str, runs: list[list[Tag]], total: str) -> Result | None:
    found = list(_TERM.finditer(_with_counts_worked_out(_LABEL.sub("[]", formula.lower()))))
    if len(found) > len(runs):
        found = [each for each in found if each["count"] != "0"]
    terms = [_Term(each["sides"], each["modifiers"] or "") for each in found]
    if len(terms) != len(runs) and _sides_in_class(runs[0][0]):
        terms = [_Term(_sides_in_class(run[0])) for run in runs]  # a label may look like dice, and dice like none
    dice = [
        die
        for term, run in zip(terms, runs, strict=False)
        for die in _dice(term, [_Shown(_value_of(each), "dropped" in each["class"]) for each in run])
    ]
    number = _NUMBER.search(total)  # as in `2 Successes`
    return _result(formula, dice, number and number[0])


def _with_counts_worked_out(formula: str) -> str:
    """Sheets work out counts and sides: this turns `(1+1)d(4+2)` into `2d6`."""
    if ")d" in formula or "d(" in formula:
        for _ in range(_DEEPEST_BRACKETS):
            formula = _ARITHMETIC.sub(_worked_out, formula)
    return formula


def _worked_out(arithmetic: re.Match[str]) -> str:
    try:
        rolled = read(arithmetic[0], "roll20").roll(GivenFaces(()))
    except Refusal:
        return arithmetic[0]
    return rolled.exact or str(rolled.total)


def _sides_in_class(die: Tag) -> str | None:
    """The sides that a die's CSS class names. Only the dice of a `/roll` have such a class."""
    return next((found[1] for name in die["class"] if (found := _SIDES_IN_CLASS.fullmatch(name))), None)


def _value_of(die: Tag) -> object:
    text = (die.find(class_="didroll") or die).get_text().strip()
    return _FUDGE_FACES.get(text, text)


def stored_results(message: dict[str, Any]) -> Iterator[Result | None]:
    """The same for a message in `msgdata`."""
    rolls = [
        (each.get("expression"), each.get("results")) for each in map(object_in, list_in(message.get("inlinerolls")))
    ]
    if str(message.get("type")).endswith("rollresult"):
        rolls.insert(0, (message.get("origRoll"), message.get("content")))
    for formula, stored in rolls:
        roll = object_in(stored)
        if dice := list(_stored_dice(roll.get("rolls"))):
            yield _result(formula, dice, roll.get("total"))


def _stored_dice(part: object) -> Iterator[tuple[int, Any]]:
    match part:
        case list():
            for each in part:
                yield from _stored_dice(each)
        case {"type": "G", "rolls": group}:
            yield from _stored_dice(group)
        case {"type": "R", "results": list(results), **more} if not more.get("table"):
            modifiers = "".join(_MODIFIERS.get(name, "") for name in object_in(more.get("mods")))
            term = _Term("f" if more.get("fate") else str(more.get("sides")), modifiers)
            yield from _dice(term, [_Shown(each.get("v"), bool(each.get("d"))) for each in map(object_in, results)])


def _result(formula: object, dice: list[tuple[int, Any]], total: object) -> Result | None:
    number = number_in(total)
    return Result.of(formula, dice, number) if isinstance(formula, str) and number is not None else None


def _dice(term: _Term, shown: Sequence[_Shown]) -> list[tuple[int, Any]]:
    """A term's faces as Rollbook draws them: all its first dice, then the extra ones, which Roll20 shows in between."""
    sides = {"f": 3, "%": 100}.get(term.sides or "") or int(number_in(term.sides) or 0)
    if not sides:
        return []
    only_rerolls_drop = "r" in term.modifiers and not re.search("[kd]", term.modifiers)
    first: list[Any] = []
    extra: list[Any] = []
    is_extra = False
    for value, is_dropped in shown:
        face = number_in(value)
        if not isinstance(face, int):
            first.append(None)
            continue
        if term.sides == "f":
            face += 2
        elif is_extra and "!p" in term.modifiers:
            face += 1  # a penetrating die shows its face less 1
        faces = [face]
        while "!!" in term.modifiers and faces[-1] > sides and len(faces) <= MOST_DICE:  # it shows their sum
            faces[-1:] = [sides, faces[-1] - sides]
        (extra if is_extra else first).append(faces[0])
        extra += faces[1:]
        is_extra = (only_rerolls_drop and is_dropped) or ("!p" in term.modifiers and face == sides)
    return [(sides, face) for face in first + extra]
