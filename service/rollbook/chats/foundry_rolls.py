"""A roll as Foundry stores it, in the shapes of all its versions."""

from collections.abc import Iterator
from typing import Any

import msgspec
from msgspec.structs import replace

from rollbook.chats.chat import Result, list_in, number_in, object_in
from rollbook.dice.reported import compare
from rollbook_schemas.reported import ReportRoll

# Where a roll or a term keeps what is nested in it, in the order in which Foundry lists the dice.
_NESTED = ("dice", "terms", "rolls", "roll", "term", "operands", "_number", "number", "_faces", "faces", "die")
_FIRST_FACE = {"FateDie": -1, "Coin": 0}


def result_of(roll: dict[str, Any]) -> Result | None:
    """What a Foundry roll came to, or None if it has no formula or was never rolled."""
    formula, total = roll.get("formula"), _total(roll)
    if not isinstance(formula, str) or total is None:
        return None
    result = Result.of(formula, list(_dice(roll)), total)
    # A system that changes a roll's terms, as for a critical hit, may leave its formula as it was.
    if (of_terms := _formula_of_terms(roll)) and of_terms != formula and _checked(result) == "differs":
        as_rolled = replace(result, formula=of_terms)
        return as_rolled if _checked(as_rolled) == "agrees" else result
    return result


def _total(roll: dict[str, Any]) -> int | float | None:
    """Some of pf2e's damage rolls have only their pool's results."""
    if (total := number_in(roll.get("total"))) is not None:
        return total
    match roll.get("terms"):
        case [{"rolls": list(), "results": [_, *_] as results}]:
            active = (each for each in map(object_in, results) if each.get("active", True))
            return number_in(sum(number_in(each.get("result")) or 0 for each in active))
    return None


def _dice(part: object) -> Iterator[tuple[int, Any]]:
    if isinstance(part, list):
        for each in part:
            yield from _dice(each)
    elif isinstance(part, dict):
        for name in _NESTED:
            yield from _dice(part.get(name))
        if "faces" in part:
            yield from _faces(part)


def _faces(die: dict[str, Any]) -> Iterator[tuple[int, Any]]:
    sides = number_in(die["faces"]) or number_in(object_in(die["faces"]).get("total")) or 0
    shift = 1 - _FIRST_FACE.get(str(die.get("class")), 1)  # Rollbook's faces begin at 1
    for each in map(object_in, list_in(die.get("results") or die.get("rolls"))):  # `rolls` until Foundry 0.7
        face = number_in(each.get("result", each.get("roll")))
        yield int(sides), None if face is None else face + shift


def _formula_of_terms(roll: dict[str, Any]) -> str | None:
    """The formula that its terms spell, if they are only dice, numbers and operators."""
    spelt = []
    for term in list_in(roll.get("terms")):
        match term:
            case {"number": int(count), "faces": int(sides), "modifiers": list(modifiers)}:
                spelt.append(f"{count}d{sides}{''.join(map(str, modifiers))}")
            case {"operator": str(text), "class": "OperatorTerm"} | str(text):
                spelt.append(text)
            case {"number": int(number) | float(number), "class": "NumericTerm"} | int(number) | float(number):
                spelt.append(str(number))
            case _:
                return None
    return " ".join(spelt)


def _checked(result: Result) -> str | None:
    try:
        return compare(msgspec.convert(result.fields(), ReportRoll), "foundry").checked
    except msgspec.ValidationError:
        return None
