"""The fields whose meaning the core knows.

A struct has a trait by having its field, without inheriting from it: `isinstance(event, HasOutcome)` tells.
"""

from rollbook_schemas.play import Modifier, RoleDie


class _Trait(type):
    """The kind of class that a trait is. A runtime Protocol would do, but its checks are several times slower."""

    def __init__(cls, *definition: object) -> None:
        [cls._field] = cls.__annotations__

    def __instancecheck__(cls, value: object) -> bool:
        return hasattr(value, cls._field)

    __subclasscheck__ = __instancecheck__


class NamesCharacter(metaclass=_Trait):
    """A command that only this character's owner or a GM may give, or a kept roll that is as secret as they are."""

    character: str | None


class HasOutcome(metaclass=_Trait):
    """An event that tells how a roll came out. If a rewind changes that, the actions that it caused become void."""

    outcome: str | None


class ActsOnRoll(metaclass=_Trait):
    """An event that follows up the roll in the action `of`. It becomes void if a rewind would move it to another."""

    of: int | None


class HasTotal(metaclass=_Trait):
    """An event that tells what a roll came to. If it is an action's first, `total_of` can name that action."""

    total: int | None


class HasModifiers(metaclass=_Trait):
    """An event that lists what was added to its dice, which its explanation shows."""

    modifiers: tuple[Modifier, ...]


class HasDiceByRole(metaclass=_Trait):
    """A first event that lists its action's dice by role, so that each keeps its face through rewinds."""

    dice_by_role: tuple[RoleDie, ...]
