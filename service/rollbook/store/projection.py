"""What a projection is. Each one is a file in `store/projections/`, where it is found by looking."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache, cached_property

from rollbook.discovery import declared_in
from rollbook.proof.chained import ChainedAction
from rollbook.store.rows import Relation, Row
from rollbook.systems.registry import installed


@dataclass(frozen=True, eq=False, kw_only=True)
class Projection(Relation):
    """A table that is made from the log alone, and is made again whenever it is missing or outdated.

    An inline one commits with each action. A deferred one is caught up by whoever reads it: see `catch_up.py`.
    """

    key: tuple[str, ...]  # the first columns of `row`
    version: int  # raise it when `rows` would give other rows for the same log
    rows: Callable[[ChainedAction], Iterable[Row]]
    needs_rulebook: bool = True  # if not, `rows` looks only at the events, and not at the states
    is_deferred: bool = False

    @cached_property
    def label(self) -> str:
        return f"{self.name}@{self.version}"


def projections() -> tuple[Projection, ...]:
    return declared_in("rollbook.store.projections", Projection)


@cache
def inline_projections() -> tuple[Projection, ...]:
    return tuple(each for each in projections() if not each.is_deferred)


def inline_projections_of(system: str) -> tuple[Projection, ...]:
    """Those that this server can make for a session of this system."""
    if system in installed():
        return inline_projections()
    return tuple(each for each in inline_projections() if not each.needs_rulebook)
