"""The parts of the dice statistics that say who rolled how well, and whether fair dice could fall so."""

from typing import Annotated, Literal

from msgspec import Meta

from rollbook_schemas.base import Value

Chance = Annotated[
    float, Meta(description="How often fair dice stray this far, allowing for all of `tests`. Under 0.01 is unusual")
]
RollsNeeded = Annotated[int, Meta(description="How many more rolls it takes before dice can be called fair")]


TestName = Annotated[
    str, Meta(description="`mean`, `faces`, `commonest face`, `lowest face`, `highest face` or `end faces`")
]


class FairnessTest(Value):
    """One test of some dice, and how likely fair dice are to stray this far or further in it."""

    of: TestName
    p_value: float


class Finding(Value):
    """What is most unusual about some dice. `source`, `die` and `member` say which of them, where it is only some."""

    test: TestName
    direction: Annotated[Literal["above", "below"] | None, Meta(description="Beside what fair dice give")] = None
    source: Literal["server", "table"] | None = None
    die: str | None = None
    member: str | None = None


class PooledStatistics(Value):
    """Dice of any sizes, tested together. A `member` or `source` of null stands for all of them."""

    member: str | None
    source: Literal["server", "table"] | None
    rolls: int
    lean: Annotated[float, Meta(description="How many standard errors their mean is above that of fair dice")]
    verdict: str
    tests: tuple[FairnessTest, ...]
    chance: Chance
    rolls_needed: RollsNeeded
    finding: Finding | None = None


class D20s(Value):
    """How some d20s fell. Fair ones have a `mean` of 10.5, and show each face in a twentieth of the `rolls`."""

    rolls: int
    mean: float
    ones: int
    twenties: int
    chance: Chance
    finding: Finding | None


class SittingD20s(D20s):
    """Somebody's d20s in one sitting."""

    sitting: int


class RollerD20s(D20s):
    """The d20s of a member, of a character, or of everybody."""

    id: Annotated[str | None, Meta(description="The member's or the character's")]
    name: Annotated[str | None, Meta(description="A character's name today")]
    rolls_needed: RollsNeeded
    sittings: Annotated[list[SittingD20s], Meta(description="Those in which they rolled a d20, oldest first")]


class SittingDate(Value):
    """When a sitting's first d20 fell: its `happened_at`, or else its `at`."""

    sitting: int
    first_at: Annotated[str, Meta(extra_json_schema={"format": "date-time"})]


class D20Statistics(Value):
    """Who rolled how well. It lists those who rolled most, and the latest sittings; `overall` counts every d20."""

    overall: RollerD20s
    members: list[RollerD20s]
    characters: list[RollerD20s]
    sittings: list[SittingDate]
    members_left_out: int
    characters_left_out: int
    sittings_left_out: int
