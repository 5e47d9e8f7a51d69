"""Rolls, and what pressure buys: a success, or somebody else's reroll."""

from collections.abc import Iterator

from msgspec.structs import asdict

from rollbook.systems import Character, Dice, Fact, Refusal
from rollbook.systems.three_d.sheets import FULL_STAT, ThreeDScene
from rollbook.systems.three_d.stats import defeat, stat_of
from rollbook_schemas import three_d
from rollbook_schemas.three_d import Outcome, Sheet

MOST_PRESSURE = 10
SUCCESS_COST = 3
REROLL_COST = 5

_WHY_CLOSED = {
    "bought": "bought their latest success, so there is no roll to force.",
    "forced": "was already forced to roll that again, and the new roll stands.",
    "pressure_spent": "has spent pressure since their latest roll, so it stands.",
}


def check(scene: ThreeDScene, command: three_d.Check, dice: Dice) -> Iterator[Fact]:
    character, value = stat_of(scene, command.character, command.stat)
    if value < 1:
        raise character.refusal(f"has no {command.stat} left to use in this situation.")
    if command.spend == "pressure":
        _require_pressure(character, SUCCESS_COST, "a success")
        bought = three_d.SuccessBought(command.stat, "pressure", SUCCESS_COST, "success")
        yield character.fact(
            bought, f"spends {SUCCESS_COST} pressure on {command.stat}: success", spends=f"{SUCCESS_COST} pressure"
        )
    elif command.spend == "signature":
        yield _use_signature(scene, character, command.stat)
    else:
        rolled = _roll(scene, dice, command.stat, against=value, value=value, pressure=character.sheet.pressure)
        yield character.fact(rolled, f"rolls {command.stat}: {_result(rolled)}{defeat(character, rolled.stat_lost)}")


def _use_signature(scene: ThreeDScene, character: Character[Sheet], stat: str) -> Fact:
    if not scene.options.signatures:
        raise Refusal("This session is played without signatures: its option `signatures` is off.")
    if stat not in character.sheet.signatures:
        raise character.refusal(f"has no signature for {stat}.")
    if stat in character.sheet.signatures_used:
        raise character.refusal(f"has used their {stat} signature in this sitting; it comes back at the next.")
    words = f"uses their {stat} signature, {character.sheet.signatures[stat]}: success"
    return character.fact(three_d.SuccessBought(stat, "signature", 0, "success"), words, spends="a signature")


def _require_pressure(character: Character[Sheet], cost: int, what: str) -> None:
    if character.sheet.pressure < cost:
        raise character.refusal(f"has {character.sheet.pressure} pressure, and {what} costs {cost}.")


def _outcome(scene: ThreeDScene, face: int, against: int) -> Outcome:
    return "success" if face < against or (face == against and scene.options.tie_succeeds) else "failure"


def _roll(scene: ThreeDScene, dice: Dice, stat: str, *, against: int, value: int, pressure: int) -> three_d.CheckRolled:
    face = dice.roll(12)
    outcome = _outcome(scene, face, against)
    failed = outcome == "failure"
    lost = 1 if failed and value > 0 else 0
    gained = 1 if failed and pressure < MOST_PRESSURE else 0
    return three_d.CheckRolled(stat, against, (), face, outcome, lost, gained)


def _result(rolled: three_d.CheckRolled | three_d.GmRolled) -> str:
    judged = f" against {rolled.against}, {rolled.outcome}" if rolled.outcome else ""
    if isinstance(rolled, three_d.CheckRolled) and rolled.outcome == "failure":
        stat = f"{rolled.stat} -{rolled.stat_lost}" if rolled.stat_lost else f"no {rolled.stat} left to lose"
        pressure = f"pressure +{rolled.pressure_gained}" if rolled.pressure_gained else "pressure is full"
        judged += f" ({stat}, {pressure})"
    return f"{rolled.total} (d12){judged}"


def gm_roll(scene: ThreeDScene, command: three_d.GmRoll, dice: Dice) -> Iterator[Fact]:
    aim = f" against {scene.character(command.against).name}" if isinstance(command.against, str) else ""
    rolled = _roll_for_gm(scene, dice, command.against)
    yield Fact(rolled, f"The GM rolls {_result(rolled)}{aim}")


def _roll_for_gm(scene: ThreeDScene, dice: Dice, against: int | str | None) -> three_d.GmRolled:
    face = dice.roll(12)
    return three_d.GmRolled(against, (), face, _outcome(scene, face, against) if isinstance(against, int) else None)


def force_reroll(scene: ThreeDScene, command: three_d.ForceReroll, dice: Dice) -> Iterator[Fact]:
    payer = scene.character(command.character)
    if command.target == payer.id:
        raise Refusal(f"{payer.name} can force only somebody else's roll.")
    _require_pressure(payer, REROLL_COST, "forcing a reroll")

    target = scene.character(command.target) if command.target else None
    new = _reroll_check(scene, target, dice, command.of) if target else _reroll_for_gm(scene, dice, command.of)
    name = target.name if target else "the GM"
    yield payer.fact(
        three_d.RerollForced(new.of, command.target, REROLL_COST, new.total, new.outcome),
        f"spends {REROLL_COST} pressure to make {name} roll again",
        involves=[target.id] if target else [],
        spends=f"{REROLL_COST} pressure",
    )
    words = f"rolls again: {_result(new)}"
    yield target.fact(new, words) if target else Fact(new, f"The GM {words}")


def _reroll_check(scene: ThreeDScene, target: Character[Sheet], dice: Dice, meant: int | None) -> three_d.CheckRerolled:
    if not (roll := target.sheet.open_roll):
        raise target.refusal("has not rolled in this situation.")
    scene.act_on(roll, meant)
    if roll.closed:
        raise target.refusal(_WHY_CLOSED[roll.closed])
    value = target.sheet.stats[roll.stat]
    restored = min(roll.stat_lost, FULL_STAT - value)  # the GM may have healed it since
    removed = min(roll.pressure_gained, target.sheet.pressure)  # or corrected it
    pressure = target.sheet.pressure - removed
    new = _roll(scene, dice, roll.stat, against=roll.against, value=value + restored, pressure=pressure)
    return three_d.CheckRerolled(**asdict(new), of=roll.action, stat_restored=restored, pressure_removed=removed)


def _reroll_for_gm(scene: ThreeDScene, dice: Dice, meant: int | None) -> three_d.GmRerolled:
    if not (roll := scene.table.gm_roll):
        raise Refusal("The GM has not rolled in this situation.")
    scene.act_on(roll, meant)
    if roll.forced:
        raise Refusal(f"The GM {_WHY_CLOSED['forced']}")
    return three_d.GmRerolled(**asdict(_roll_for_gm(scene, dice, roll.against)), of=roll.action)
