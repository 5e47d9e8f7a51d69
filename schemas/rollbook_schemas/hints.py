"""What a schema tells a client that makes its forms and cards. Hints change nothing that the server accepts.

A *path* leads to a value: `lists.…` in the rulebook's lists, `options.…` and `table.…` in the session, `sheet.…` on the
sheet of the command's `character`. `{field}` in one stands for what that field of the command holds.
"""

from typing import Literal

from msgspec import Meta


def _hint(name: str, value: object) -> Meta:
    return Meta(extra_json_schema={f"x-{name}": value})


GM_ONLY = _hint("gm-only", True)
ANOTHER = _hint("another", True)  # not the command's own `character`


def refers_to(path: str) -> Meta:
    """The field holds one of the names there."""
    return _hint("refers-to", path)


def may_name(path: str) -> Meta:
    """The field holds a new name, or one of those there. A draft offer about that one then fills in the others."""
    return _hint("may-name", path)


def keys_from(*paths: str) -> Meta:
    """An object's keys are the names at these paths."""
    return _hint("keys", paths)


def only_if(*cases: dict[str, object]) -> Meta:
    """The field applies in any of these cases. Each maps fields or paths to a value, or to whether they are given."""
    return _hint("only-if", cases)


def shares(budget: int | str) -> Meta:
    """The fields with this hint share so many points, or are dealt the numbers at a path."""
    return _hint("shares", budget)


def edits(path: str, *, removing: str | None = None) -> Meta:
    """The field holds changes to what is at the path. `removing` is the field that names the items to take away."""
    return _hint("edits", {"path": path} | ({"removing": removing} if removing else {}))


def standing(first: int) -> Meta:
    """A number that offers need, and that seldom changes. The card keeps it in sight, so that they take one click."""
    return _hint("standing", first)


def shown_as(look: Literal["health", "tally", "bars", "tags", "order", "buttons"]) -> Meta:
    """How a field of a sheet or a table is best shown."""
    return _hint("shown-as", look)


def in_game(
    part: Literal[
        "definition",
        "health",
        "stats",
        "tracks",
        "conditions",
        "move",
        "targets",
        "inputs",
        "saved move",
        "saved inputs",
    ],
) -> Meta:
    """The field holds this part of the session's game, whose definition says what it may hold."""
    return _hint("in-game", part)


def moved_by(*commands: str) -> Meta:
    """The types of the actions to offer beside a field of the table."""
    return _hint("moved-by", commands)


HEALTH = shown_as("health")  # the token bar tells it already
TALLY = shown_as("tally")  # a number that is spent or worked out, and never rolled
