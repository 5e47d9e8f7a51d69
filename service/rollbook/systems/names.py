"""Names of stats, tracks, conditions and skills, which match however they are typed."""

import unicodedata
from collections.abc import Iterable
from functools import lru_cache
from typing import Protocol, TypeVar

from rollbook.errors import Code, Refusal


class Named(Protocol):
    """Anything that has a name."""

    @property
    def name(self) -> str: ...


NamedT = TypeVar("NamedT", bound=Named)

_DOTTED_I = str.maketrans({"\u0130": "i", "\u0131": "i"})  # Turkish pairs the cases of i differently


@lru_cache(maxsize=4096)
def normalized(name: str) -> str:
    """A name without what doesn't count in it: case, width, spacing, and how its accents are encoded."""
    plain = unicodedata.normalize("NFKC", name).translate(_DOTTED_I)
    return " ".join(unicodedata.normalize("NFKC", plain.casefold()).split())


def find(name: str, among: Iterable[NamedT]) -> NamedT | None:
    wanted = normalized(name)
    for each in among:
        if normalized(each.name) == wanted:
            return each
    return None


def is_among(name: str, names: Iterable[str]) -> bool:
    return normalized(name) in map(normalized, names)


def require_each_once(names: Iterable[str], field: str) -> None:
    seen = set()
    for name in names:
        if normalized(name) in seen:
            raise Refusal(f"'{name}' is named twice, and case does not count.", Code.invalid_request, field=field)
        seen.add(normalized(name))
