"""The fact that a character's conditions change."""

from rollbook.systems import Character, Fact
from rollbook_schemas.generic import ConditionsChanged, Sheet


def conditions_changed(character: Character[Sheet], added: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> Fact:
    words = [_in_words(how, names) for how, names in (("now", added), ("no longer", removed)) if names]
    return character.fact(ConditionsChanged(added, removed), ", and ".join(words) or "has the same conditions")


def _in_words(how: str, names: tuple[str, ...]) -> str:
    """`is now prone`, but `now resists fire`."""
    first, *rest = names[0].split()
    is_verb = bool(rest) and first.endswith("s") and not first.endswith(("ss", "us"))
    return f"{how} {', '.join(names)}" if is_verb else f"is {how} {', '.join(names)}"
