"""Luck: earned by making the game fun, spent after seeing the die."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollbook.systems import Character, Dice, Fact
from rollbook.systems.jit.characters import awarded, conscious
from rollbook.systems.jit.prices import weighted
from rollbook.systems.jit.rolls import hit_or_miss, outcome_of
from rollbook.systems.jit.sheets import JitScene
from rollbook_schemas import jit
from rollbook_schemas.play import Modifier

ATTRIBUTE_TEST_FACTOR = 3


def award(scene: JitScene, command: jit.AwardLuck, _: Dice) -> Iterator[Fact]:
    for character in awarded(scene, command):
        gained = min(command.points, max(0, scene.options.luck_cap - character.sheet.luck))
        lost = command.points - gained
        if not lost:
            words = f"earns {gained} luck"
        elif gained:
            words = f"earns {command.points} luck, and has room for only {gained}"
        else:
            words = f"earns {command.points} luck, but can hold no more"
        yield character.fact(jit.LuckAwarded(command.points, gained, lost), words)


def check_options(character: Character[jit.Sheet], old: jit.Options, new: jit.Options) -> None:
    if new.luck_cap < min(old.luck_cap, character.sheet.luck):
        raise character.refusal(f"has {character.sheet.luck} luck, so `luck_cap` must be that or more.")


def fit(sheet: jit.Sheet, old: jit.Options, new: jit.Options) -> jit.Sheet:
    """A lower cap takes away the luck above it."""
    return replace(sheet, luck=new.luck_cap) if new.luck_cap < min(old.luck_cap, sheet.luck) else sheet


def cost_of(roll: jit.OpenRoll, bonus: int) -> int:
    """The luck that a further bonus on this roll costs."""
    cost = weighted(roll.luck + bonus, weight=3) - weighted(roll.luck, weight=3)
    return cost * (ATTRIBUTE_TEST_FACTOR if roll.kind == "attribute" else 1)


def spend(scene: JitScene, command: jit.SpendLuck, _: Dice) -> Iterator[Fact]:
    character = conscious(scene, command.character)
    if not (roll := character.sheet.open_roll):
        raise character.refusal("has no open test or attack to spend luck on.")
    if not scene.caller_sees(roll) and (least := weighted(command.bonus, weight=3)) > character.sheet.luck:
        raise character.refusal(f"has {character.sheet.luck} luck, and +{command.bonus} costs at least {least}.")
    scene.act_on(roll, command.of)

    bonus, cost = roll.luck + command.bonus, cost_of(roll, command.bonus)
    if cost > character.sheet.luck:
        raise character.refusal(f"has {character.sheet.luck} luck, and +{command.bonus} on this roll costs {cost}.")

    total = roll.total + command.bonus
    outcome = outcome_of(total, roll.difficulty, resisting=roll.resisting)
    critical = outcome == "success" and roll.attack is not None and roll.face + bonus >= roll.attack.critical_at
    modifiers = (Modifier("luck", command.bonus),)
    spent = jit.LuckSpent(roll.action, command.bonus, cost, modifiers, total, roll.difficulty, outcome, critical)
    result = f"{total} against {roll.difficulty}, {hit_or_miss(spent) if roll.attack else outcome}"
    opponent = scene.even_retired(roll.against) if roll.against else None
    words = f"spends {cost} luck for +{command.bonus}: {result}"
    yield character.fact(spent, words, involves=[opponent.id] if opponent else [], spends=f"{cost} luck")

    if opponent:
        theirs = outcome_of(roll.difficulty, total, resisting=not roll.resisting)
        shifted = jit.ContestShifted(roll.action, roll.difficulty, total, theirs)
        yield opponent.fact(shifted, f"now has {roll.difficulty} against {total}, {theirs}", involves=[character.id])
