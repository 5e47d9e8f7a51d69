"""Pieces of the sentences that rulebooks put in the log."""

from collections.abc import Iterable, Sequence

import msgspec

from rollbook_schemas.play import Modifier

MOST_SHOWN_CHARACTERS = 200


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if count == 1 else f"{count} {noun}s"


def joined(words: Iterable[str]) -> str:
    """Such as `Ada, Bo and Cy`. There must be at least one."""
    *others, last = words
    return f"{', '.join(others)} and {last}" if others else last


def arithmetic(faces: Sequence[int], dice: str, modifiers: Iterable[Modifier], total: int) -> str:
    """Such as `4 (d6) + 0 Force - 1 wound = 3`."""
    added = "".join(f" {'-' if each.value < 0 else '+'} {abs(each.value)} {each.source}" for each in modifiers)
    return f"{' + '.join(map(str, faces))} ({dice}){added} = {total}"


def value_in_words(value: object) -> str:
    """Any field of a sheet, briefly. An item that has a name is shown as that."""
    match plain := msgspec.to_builtins(value):
        case {"name": name}:
            return str(name)
        case dict():
            return value_in_words([f"{key} {each}" for key, each in plain.items()])
        case list() | tuple():
            return f"({', '.join(map(value_in_words, plain))[:MOST_SHOWN_CHARACTERS]})" if plain else "none"
        case bool():
            return "yes" if plain else "no"
    return "none" if plain is None else str(plain)[:MOST_SHOWN_CHARACTERS]
