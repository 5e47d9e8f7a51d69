"""Whom an event is about, as far as that can be told without its rulebook."""

import re
from typing import Any

_FIELDS_FOR_OTHERS = ("against", "target")  # in which a command names a character beside its own
_ID = re.compile(r"\S+")  # a plug-in may keep other words in those fields


def characters_in(character: str | None, command: dict[str, Any] | None) -> list[str]:
    """The ids of an event's own character, and of any whom its command is aimed at."""
    named = [character, *map(command.get, _FIELDS_FOR_OTHERS)] if command else [character]
    return [each for each in named if isinstance(each, str) and _ID.fullmatch(each)]
