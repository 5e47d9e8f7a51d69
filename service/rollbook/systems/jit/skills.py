"""Buying skills and using them."""

from collections.abc import Iterator, Sequence

from rollbook.systems import Character, Code, Dice, Fact, Refusal, counted, did_you_mean
from rollbook.systems.jit.characters import awarded, conscious
from rollbook.systems.jit.damage import healed
from rollbook.systems.jit.prices import quote
from rollbook.systems.jit.sheets import JitScene
from rollbook_schemas import jit
from rollbook_schemas.jit import Sheet, Skill

MOST_SKILLS = 100


def _find(character: Character[Sheet], name: str) -> Skill | None:
    return next((skill for skill in character.sheet.skills if skill.name.casefold() == name.casefold()), None)


def _owned(character: Character[Sheet], name: str) -> Skill:
    if skill := _find(character, name):
        return skill
    raise character.refusal(f"has no skill '{name}'.{did_you_mean(name, (s.name for s in character.sheet.skills))}")


def ready(character: Character[Sheet], names: Sequence[str]) -> list[Skill]:
    """The named skills, if the character has a daily use of each and the mana for them all."""
    skills = [_owned(character, name) for name in names]
    if len({skill.name for skill in skills}) < len(skills):
        raise Refusal("A skill counts once in a roll, but one is named twice.", Code.invalid_request, field="skills")
    for skill in skills:
        if skill.uses_per_day and skill.used_today >= skill.uses_per_day:
            raise character.refusal(f"has no use of {skill.name} left until the GM begins a new day.")
    if (mana := sum(skill.mana for skill in skills)) > character.sheet.mana:
        raise character.refusal(f"has {character.sheet.mana} mana left this turn, and this needs {mana}.")
    return skills


def award_points(scene: JitScene, award: jit.AwardSkillPoints, _: Dice) -> Iterator[Fact]:
    for character in awarded(scene, award):
        yield character.fact(jit.SkillPointsAwarded(award.points), f"earns {counted(award.points, 'skill point')}")


def check_players_purchase(purchase: jit.BuySkill) -> None:
    if purchase.price is not None:
        raise Refusal("Only a GM may set a skill's `price`.", Code.forbidden)


def buy(scene: JitScene, purchase: jit.BuySkill, _: Dice) -> Iterator[Fact]:
    character = conscious(scene, purchase.character)
    battle = scene.table.battle
    if purchase.how != "declare" and battle and any(place.character == character.id for place in battle.order):
        raise character.refusal(f"can't {purchase.how} a skill in a battle; only `declare` works there.")

    old = _owned(character, purchase.name) if purchase.how == "upgrade" else None
    if not old and _find(character, purchase.name):
        raise character.refusal(f"has {purchase.name} already; `upgrade` changes it.")
    if not old and len(character.sheet.skills) >= MOST_SKILLS:
        raise character.refusal(f"has {MOST_SKILLS} skills, which is the limit.", Code.limit_reached)

    if purchase.effects.replaces_weapon and not purchase.effects.extra_die:
        raise Refusal("`replaces_weapon` needs an `extra_die` to roll in the weapon's place.", Code.invalid_request)
    price, cost = _price_and_cost(purchase, old)
    if cost > character.sheet.skill_points:
        raise character.refusal(f"has {counted(character.sheet.skill_points, 'skill point')}, and this costs {cost}.")

    name = old.name if old else purchase.name
    form = jit.SkillForm(name, purchase.effects, purchase.uses_per_day, purchase.mana, price, purchase.description)
    words = f"{purchase.how}s {name} for {counted(cost, 'skill point') if cost else 'free'}"
    yield character.fact(jit.SkillPurchased(purchase.how, form, cost), words, spends=counted(cost, "skill point"))


def _price_and_cost(purchase: jit.BuySkill, old: Skill | None) -> tuple[int, int]:
    """The skill's whole price, and what the character pays now."""
    if purchase.price is not None:
        paid = old.price if old else 0
        return purchase.price, max(0, purchase.price - paid)
    listed = quote(purchase).price
    if not listed:
        raise Refusal(f"{purchase.name} has no priced effect, so a GM must buy it and set its `price`.")
    if not old:
        return listed, listed
    # The rulebook charges for the improvement alone, so it makes no difference that the skill was a gift.
    rise = listed - quote(old).price
    return max(listed, old.price + rise), max(0, rise)


def use(scene: JitScene, command: jit.UseSkill, _: Dice) -> Iterator[Fact]:
    user = conscious(scene, command.character)
    [skill] = ready(user, [command.skill])
    target = scene.character(command.target or user.id)
    on_self = target.id == user.id
    if skill.effects.heal_self and not skill.effects.heal_any and not on_self:
        raise user.refusal(f"can heal only themselves with {skill.name}.")

    words = f"uses {skill.name}{'' if on_self else f' on {target.name}'}"
    yield user.fact(jit.SkillUsed(skill.name, skill.mana, command.target), words, spends=f"a use of {skill.name}")
    points = skill.effects.heal_any
    if on_self:
        points += skill.effects.heal_self
    if points:
        yield healed(target, points)


def next_day(_scene: JitScene, _command: jit.NextDay, _: Dice) -> Iterator[Fact]:
    yield Fact(jit.DayBegan(), "A new day restores every skill's uses")
