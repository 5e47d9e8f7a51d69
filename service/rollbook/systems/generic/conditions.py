"""The fact that a character's conditions change."""

from rollbook.systems import Character, Fact
from rollbook_schemas.generic import ConditionsChanged, Sheet


def conditions_changed(character: Character[Sheet], added: tuple[str, ...] = (), removed: tuple[str, ...] = ()) -> Fact:
    words = [_in_words(how, names) for how, names in (("now", added), ("no longer", removed)) if names]
    return character.fact(ConditionsChanged(added, removed), ", and ".join(words) or "has the same conditions")


def _in_words(how: str, names: tuple[str, ...]) -> str:
    """`is now prone`, but `now resists fire`."""
    states, verbs = [name for name in names if not _is_verb(name)], [name for name in names if _is_verb(name)]
    parts = ((f"is {how}", states), (how, verbs))
    return ", and ".join(f"{opening} {', '.join(some)}" for opening, some in parts if some)


def _is_verb(name: str) -> bool:
    first, *rest = name.split()
    return bool(rest) and first.endswith("s") and not first.endswith(("ss", "us"))
