"""Building a character, and finding the ones that a command names."""

from collections.abc import Container, Iterator, Sequence

from msgspec.structs import replace

from rollbook.systems import Character, Code, Dice, Fact, Refusal
from rollbook.systems.jit.prices import weighted
from rollbook.systems.jit.sheets import JitScene, full_hp
from rollbook_schemas import jit
from rollbook_schemas.jit import STANDARD_POINTS, Attribute, Sheet
from rollbook_schemas.play import Modifier

ATTRIBUTES: tuple[Attribute, ...] = ("dexterity", "agility", "intelligence", "life", "strength")
LOWEST_FREE, HIGHEST_FREE = 3, 8
STARTING_SKILL_POINTS = range(15, 21)


def karma(build: jit.Create | Sheet) -> int:
    scores = [getattr(build, attribute) for attribute in ATTRIBUTES]
    earning = [STANDARD_POINTS - sum(scores), *(LOWEST_FREE - score for score in scores)]
    costing = [sum(scores) - STANDARD_POINTS, *(score - HIGHEST_FREE for score in scores)]
    return sum(weighted(points, weight=1) for points in earning) - sum(weighted(points, weight=1) for points in costing)


def check_players_build(build: jit.Create) -> None:
    if (balance := karma(build)) < 0:
        raise Refusal(
            f"This build has a karma of {balance}, and a player's needs 0 or more. The standard build is "
            f"{STANDARD_POINTS} points, with each attribute from {LOWEST_FREE} to {HIGHEST_FREE}."
        )
    if build.skill_points not in STARTING_SKILL_POINTS:
        raise Refusal("A player's character starts with 15 to 20 skill points; only a GM gives another number.")


def create(scene: JitScene, build: jit.Create, _: Dice) -> Iterator[Fact]:
    scores: dict[str, int] = {attribute: getattr(build, attribute) for attribute in ATTRIBUTES}
    sheet = Sheet(
        **scores,
        karma=karma(build),
        hp=2 * build.life,
        dodge=build.agility,
        mana=build.intelligence,
        armour=0,
        luck=0,
        skill_points=build.skill_points,
        skills=(),
        background=build.background,
        open_roll=None,
    )
    yield scene.create(build, sheet, f"enters with {', '.join(f'{name.title()} {n}' for name, n in scores.items())}")


def settle(scene: JitScene, character: Character[Sheet], given: Container[str]) -> Sheet:
    old, sheet = scene.character(character.id).sheet, character.sheet
    if len({skill.name.casefold() for skill in sheet.skills}) < len(sheet.skills):
        raise Refusal("`skills` names a skill twice.", Code.invalid_request, field="set.skills")
    if "luck" in given and sheet.luck > scene.options.luck_cap:
        raise character.refusal(f"can hold at most {scene.options.luck_cap} luck.")

    was_full, left = _full(old), {}
    for pool, full in _full(sheet).items():
        left[pool] = getattr(sheet, pool)
        if pool not in given:  # what was lost or spent stays so
            left[pool] = max(left[pool] + full - was_full[pool], min(left[pool], 0))
        if left[pool] > full:
            raise character.refusal(f"can have at most {full} {pool}.")
    return replace(sheet, **left, karma=karma(sheet), armour=sum(skill.effects.armour for skill in sheet.skills))


def _full(sheet: Sheet) -> dict[str, int]:
    return {"hp": full_hp(sheet), "dodge": sheet.agility, "mana": sheet.intelligence}


def modifier_of(sheet: Sheet, attribute: Attribute) -> Modifier:
    return Modifier(attribute.title(), getattr(sheet, attribute) - 5)


def conscious(scene: JitScene, character_id: str) -> Character[Sheet]:
    character = scene.character(character_id)
    if character.sheet.hp < 0 and scene.caller_knows_health(character):
        raise character.refusal("is unconscious, and takes no actions until healed to 0 HP or more.")
    return character


def each_once(scene: JitScene, ids: Sequence[str], field: str) -> list[Character[Sheet]]:
    if len(set(ids)) < len(ids):
        raise Refusal(f"`{field}` names a character twice.", Code.invalid_request, field=field)
    return [scene.character(character_id) for character_id in ids]


def awarded(scene: JitScene, award: jit.Award) -> list[Character[Sheet]]:
    if award.character and not award.characters:
        return [scene.character(award.character)]
    if award.characters and not award.character:
        # The first event holds the command, which tells what each of them got.
        return sorted(each_once(scene, award.characters, "characters"), key=lambda character: not character.secret)
    raise Refusal("Give either `character` or `characters`.", Code.invalid_request, field="character")
