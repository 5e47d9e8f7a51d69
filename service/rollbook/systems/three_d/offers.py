"""What a 3-D character can do now."""

from collections.abc import Iterator

from rollbook.systems import Character, Offer
from rollbook.systems.three_d.checks import REROLL_COST, SUCCESS_COST
from rollbook.systems.three_d.sheets import ThreeDScene
from rollbook_schemas import three_d
from rollbook_schemas.three_d import Sheet


def offers(scene: ThreeDScene, character: Character[Sheet]) -> Iterator[Offer]:
    id_, sheet = character.id, character.sheet
    for stat in sheet.stats:
        yield Offer(f"Check {stat}", three_d.Check(id_, stat), about=f"stats.{stat}")
    for stat in sheet.stats:
        bought, price = three_d.Check(id_, stat, "pressure"), f"{SUCCESS_COST} pressure"
        yield Offer(f"Succeed at {stat} for {price}", bought, about=f"stats.{stat}", brief=f"for {price}")
    for stat, signature in sheet.signatures.items():
        signed = three_d.Check(id_, stat, "signature")
        yield Offer(f"Use the signature {signature}", signed, about=f"signatures.{stat}", brief="Use")

    if sheet.pressure >= REROLL_COST:
        rolls = [(each.name, each.id, each.sheet.open_roll) for each in scene.everybody()]
        for name, target, roll in [*rolls, ("the GM", None, scene.table.gm_roll)]:
            if roll:
                label = f"Make {name} roll again for {REROLL_COST} pressure"
                yield Offer(label, three_d.ForceReroll(id_, target, of=roll.action))
    yield Offer("Wound", three_d.Wound(id_, three_d.MAIN_STATS[0]), needs=("stat", "points"))
    yield Offer("Heal", three_d.Heal(id_, three_d.MAIN_STATS[0]), needs=("stat", "points"))
