"""The fields whose meaning the core knows.

A struct has a trait by having its field, without inheriting from it: `isinstance(event, HasOutcome)` tells.
"""

from abc import ABC

from rollbook_schemas.play import Modifier, RoleDie


class _Trait(ABC):  # noqa: B024 (a runtime Protocol would do, but its checks are not cached before Python 3.12)
    @classmethod
    def __subclasshook__(cls, other: type) -> bool:
        return all(hasattr(other, field) for field in cls.__annotations__)


class NamesCharacter(_Trait):
    """A command that only this character's owner or a GM may give, or a kept roll that is as secret as they are."""

    character: str | None


class HasOutcome(_Trait):
    """An event that tells how a roll came out. An action falls when a rewind changes the outcome of its `cause`."""

    outcome: str | None


class ActsOnRoll(_Trait):
    """An event that follows up the roll in the action `of`. It falls when a rewind would move it to another."""

    of: int | None


class HasTotal(_Trait):
    """An event that tells what a roll came to. If it is an action's first, `total_of` can name that action."""

    total: int | None


class HasModifiers(_Trait):
    """An event that lists what was added to its dice, which its explanation shows."""

    modifiers: tuple[Modifier, ...]


class HasDiceByRole(_Trait):
    """A first event that lists its action's dice by role, so that each keeps its face through rewinds."""

    dice_by_role: tuple[RoleDie, ...]
