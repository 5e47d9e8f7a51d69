"""The route with which a GM sets a sheet right, for any rulebook that wants one."""

from collections.abc import Callable, Container, Iterator
from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec import UNSET
from msgspec.structs import asdict, replace

from rollbook.dice.source import Dice
from rollbook.errors import Code, Refusal
from rollbook.systems.rulebook import Action, Character, Fact, Scene
from rollbook.systems.wording import value_in_words
from rollbook.validation import validated
from rollbook_schemas.corrections import CharacterCorrected, Correction
from rollbook_schemas.play import KeptRoll

Settle = Callable[[Any, Character[Any], Container[str]], Any]


@dataclass(frozen=True, kw_only=True)
class Corrections(Action):
    """A rulebook's action for corrections. An imported character meets its checks too."""

    settle: Settle

    def settle_whole(self, scene: Scene[Any, Any, Any], character: Character[Any]) -> Any:
        """The sheet as a correction that sets every field to its present value would leave it."""
        [settable] = (each.type for each in msgspec.structs.fields(self.command) if each.name == "set")
        names = getattr(settable, "__origin__", settable).__struct_fields__  # it may be `Annotated`
        given = {name: value for name, value in msgspec.to_builtins(character.sheet).items() if name in names}
        validated(given, settable, within="sheet")
        return self.settle(scene, character, given)


def corrections(
    command: type[Correction], settle: Settle = lambda _scene, character, _given: character.sheet
) -> Action:
    """The action for a command whose `set` has some of the sheet's fields, each with its bounds.

    `settle` takes the scene, the character as they would be, and the names of the fields that were set. It refuses
    fields that don't fit together, and gives the sheet with whatever follows from them.
    """

    def correct(scene: Scene[Any, Any, Any], correction: Any, _: Dice) -> Iterator[Fact]:
        character = scene.character(correction.character)
        given = {name: value for name, value in asdict(correction.set).items() if value is not UNSET}
        if not given:
            raise Refusal("`set` needs at least one field.", Code.invalid_request, field="set")
        old = character.sheet
        new = settle(scene, replace(character, sheet=with_fields(old, _plain(given))), given)
        names = [name for name in old.__struct_fields__ if name in given or getattr(old, name) != getattr(new, name)]
        for name, kept in asdict(old).items():
            if isinstance(kept, KeptRoll) and not {name, *kept.hides}.isdisjoint(names):
                scene.act_on(kept)  # the value before would tell of that roll
        before, after = (_plain({name: getattr(sheet, name) for name in names}) for sheet in (old, new))
        changes = (_change_in_words(name, before[name], after[name]) for name in names)
        words = f"is corrected, {', '.join(changes)}: {correction.reason}"
        yield character.fact(CharacterCorrected(before, after, correction.reason), words)

    return Corrections("corrections", command, correct, gm_only=True, between_sittings=True, settle=settle)


def _change_in_words(field: str, before: object, after: object) -> str:
    if isinstance(before, dict) and isinstance(after, dict) and before.keys() == after.keys() and before != after:
        changed = [key for key in after if before[key] != after[key]]
        return ", ".join(_change_in_words(key, before[key], after[key]) for key in changed)
    name, old, new = field.replace("_", " "), value_in_words(before), value_in_words(after)
    if old != new:
        return f"{name} from {old} to {new}"
    # Items are shown by their names alone, so a change within one reads the same on both sides.
    return f"{name} still {new}" if before == after else f"{name} changed within {new}"


def with_fields(sheet: Any, fields: dict[str, Any]) -> Any:
    """A sheet with these fields, which are given as plain JSON values."""
    kinds = {each.name: each.type for each in msgspec.structs.fields(sheet)}
    return replace(sheet, **{name: msgspec.convert(value, kinds[name]) for name, value in fields.items()})


def _plain(fields: dict[str, Any]) -> dict[str, Any]:
    plain: dict[str, Any] = msgspec.json.decode(msgspec.json.encode(fields))
    return plain
