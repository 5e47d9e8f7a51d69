"""What a Just In Time character can do now."""

from collections.abc import Iterator

from rollbook.systems import Character, Offer
from rollbook.systems.jit.characters import ATTRIBUTES
from rollbook.systems.jit.luck import cost_of
from rollbook.systems.jit.sheets import JitScene
from rollbook_schemas import jit
from rollbook_schemas.jit import Sheet


def offers(_: JitScene, character: Character[Sheet]) -> Iterator[Offer]:
    id_, sheet = character.id, character.sheet
    if roll := sheet.open_roll:
        if roll.outcome == "failure":
            needed = roll.difficulty + 1 if roll.resisting else roll.difficulty  # a tie fails for one who resists
            bonus = needed - roll.total
            label = f"Spend {cost_of(roll, bonus)} luck for +{bonus}, and {'hit' if roll.attack else 'succeed'}"
            yield Offer(label, jit.SpendLuck(id_, bonus, of=roll.action))
        elif roll.attack:
            yield Offer("Roll damage", jit.RollDamage(id_, of=roll.action))
    for attribute in ATTRIBUTES:
        test = jit.Test(id_, attribute, difficulty=10)
        yield Offer(f"Test {attribute.title()}", test, needs=("difficulty",), about=attribute)

    yield Offer("Attack", jit.Attack(id_, (id_,)), needs=("targets",))
    for skill in sheet.skills:
        effects, about = skill.effects, f"skills.{skill.name}"
        if effects.weapon_die or effects.extra_die or effects.damage or effects.critical or effects.extra_targets:
            attack = jit.Attack(id_, (id_,), skills=(skill.name,))
            yield Offer(f"Attack with {skill.name}", attack, needs=("targets",), about=about, brief="Melee")
            shot = jit.Attack(id_, (id_,), "ranged", skills=(skill.name,))  # no skill says which of the two it is for
            yield Offer(f"Attack with {skill.name} at range", shot, needs=("targets",), about=about, brief="Ranged")
        if effects.heal_self or effects.heal_any:
            yield Offer(f"Use {skill.name}", jit.UseSkill(id_, skill.name), about=about, brief="Use")
        if effects.heal_any:
            aid = jit.UseSkill(id_, skill.name, id_)
            yield Offer(f"Use {skill.name} on somebody", aid, needs=("target",), about=about, brief="Use on…")
    for skill in sheet.skills:
        form = (skill.effects, skill.uses_per_day, skill.mana, None, skill.description)
        upgrade = jit.BuySkill(id_, skill.name, "upgrade", *form)
        yield Offer(f"Upgrade {skill.name}", upgrade, about=f"skills.{skill.name}", brief="Upgrade", draft=True)

    yield Offer("Wound", jit.Wound(id_, 1), needs=("damage",))
    yield Offer("Heal", jit.Heal(id_, 1), needs=("points",))
    yield Offer("Award luck", jit.AwardLuck(1, id_), needs=("points",))
