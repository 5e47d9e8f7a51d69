"""WTFM: four skills, one d6, and wounds that count against everything."""

from collections.abc import Iterator

from msgspec import UNSET
from msgspec.structs import replace

from rollbook.systems import (
    Action,
    Character,
    Dice,
    Fact,
    Offer,
    Origin,
    Refusal,
    Rulebook,
    Scene,
    arithmetic,
    corrections,
    counted,
)
from rollbook_schemas.play import EventData, Health, Modifier
from rollbook_schemas.wtfm import (
    SKILL_POINTS,
    ArmourBroken,
    ArmourChanged,
    ChangeArmour,
    Check,
    CheckRolled,
    Correct,
    Create,
    Heal,
    Healed,
    HiddenCheck,
    Options,
    Outcome,
    Sheet,
    Skill,
    Table,
    Wound,
    Wounded,
)

WtfmScene = Scene[Sheet, Table, Options]

SKILLS: tuple[Skill, ...] = ("will", "thaum", "force", "move")


def check_players_build(command: Create) -> None:
    skills = (command.will, command.thaum, command.force, command.move)
    if sum(skills) != SKILL_POINTS:
        raise Refusal(f"The four skills must sum to {SKILL_POINTS}, but these sum to {sum(skills)}.")
    if sum(skill for skill in skills if skill < 0) < -1:
        raise Refusal("At most one skill may be negative, and then only -1.")


def create(scene: WtfmScene, command: Create, _: Dice) -> Iterator[Fact]:
    skills = (command.will, command.thaum, command.force, command.move)
    sheet = Sheet(*skills, wounds=0, armour=command.armour, rolled_one=False)
    yield scene.create(command, sheet, "enters with Will {}, Thaum {}, Force {} and Move {}".format(*skills))


def check(scene: WtfmScene, command: Check, dice: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    sheet, skill = character.sheet, command.skill.title()
    modifiers = [Modifier(skill, getattr(sheet, command.skill))]
    if sheet.wounds:
        modifiers.append(Modifier("wound" if sheet.wounds == 1 else "wounds", -sheet.wounds))
    if command.modifier:
        modifiers.append(Modifier("modifier", command.modifier))

    face = dice.roll(6)
    total = face + sum(each.value for each in modifiers)
    outcome = outcome_of(total)
    yield character.fact(
        CheckRolled(command.skill, face, tuple(modifiers), total, outcome),
        f"rolls {skill}: {arithmetic([face], 'd6', modifiers, total)}, {outcome.replace('_', ' ')}",
    )
    if face == 1 and sheet.rolled_one:  # the natural 1: a penalty alone never wounds
        if sheet.armour == "intact":
            yield _armour_breaks(character)
        else:
            yield _wounded(scene, character, count=1, why=" for a second 1 in a row")


def outcome_of(total: int) -> Outcome:
    if total >= 4:
        return "great_success" if total >= 6 else "success"
    return "failure" if total >= 2 else "great_failure"


def wound(scene: WtfmScene, command: Wound, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    yield _wounded(scene, character, command.count)
    if character.sheet.armour == "intact":
        yield _armour_breaks(character)


def _wounded(scene: WtfmScene, character: Character[Sheet], count: int, why: str = "") -> Fact:
    left = health(character.sheet, scene.options).current
    past_armour = count - 1 if character.sheet.armour == "intact" else count
    taken = min(past_armour, left)
    words = f"takes {counted(taken, 'wound')}{why}" if taken else "is struck, but takes no wound"
    return character.fact(Wounded(count, taken), words + (", and dies" if taken == left else ""))


def _armour_breaks(character: Character[Sheet]) -> Fact:
    return character.fact(ArmourBroken(), "is spared a wound by their armour, which breaks")


def heal(scene: WtfmScene, command: Heal, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    healed = min(command.count, character.sheet.wounds)
    words = f"is healed of {counted(healed, 'wound')}" if healed else "has no wound to heal"
    yield character.fact(Healed(command.count, healed), words)


def change_armour(scene: WtfmScene, command: ChangeArmour, _: Dice) -> Iterator[Fact]:
    armour = "no" if command.armour == "none" else command.armour
    yield scene.character(command.character).fact(ArmourChanged(command.armour), f"now wears {armour} armour")


def check_correction(scene: WtfmScene, character: Character[Sheet], _: object) -> Sheet:
    """The sheet that a GM's correction leaves, if the rules allow it."""
    if character.sheet.wounds > scene.options.wounds_to_die:
        raise character.refusal(f"can have at most {counted(scene.options.wounds_to_die, 'wound')}.")
    return character.sheet


def check_options(character: Character[Sheet], old: Options, new: Options) -> None:
    if new.wounds_to_die < old.wounds_to_die and new.wounds_to_die <= character.sheet.wounds:
        raise character.refusal(f"has {counted(character.sheet.wounds, 'wound')}, so `wounds_to_die` must be more.")


def fit(sheet: Sheet, old: Options, new: Options) -> Sheet:
    """The sheet after a change of options. The dead stay dead, and nobody has more wounds than kill."""
    is_dead = sheet.wounds >= min(old.wounds_to_die, new.wounds_to_die)
    return replace(sheet, wounds=new.wounds_to_die) if is_dead else sheet


def offers(_: WtfmScene, character: Character[Sheet]) -> Iterator[Offer]:
    for skill in SKILLS:
        yield Offer(f"Roll {skill.title()}", Check(character.id, skill), about=skill)
    yield Offer("Wound", Wound(character.id))
    yield Offer("Heal", Heal(character.id))
    if character.sheet.armour == "broken":
        yield Offer("Repair armour", ChangeArmour(character.id, "intact"))


def evolve(sheet: Sheet, event: EventData, origin: Origin) -> Sheet:
    match event:
        case CheckRolled() if origin.audience != "public":
            hidden = HiddenCheck(origin.action, origin.audience, event.face)
            return replace(sheet, rolled_one=event.face == 1, hidden_check=hidden)
        case CheckRolled() if sheet.rolled_one != (event.face == 1) or sheet.hidden_check:  # else nothing changes
            return replace(sheet, rolled_one=event.face == 1, hidden_check=UNSET)
        case Wounded():
            return replace(sheet, wounds=sheet.wounds + event.taken)
        case Healed():
            return replace(sheet, wounds=sheet.wounds - event.healed)
        case ArmourBroken():
            return replace(sheet, armour="broken")
        case ArmourChanged():
            return replace(sheet, armour=event.armour)
    return sheet


def health(sheet: Sheet, options: Options) -> Health:
    left = options.wounds_to_die - sheet.wounds
    if left <= 0:
        return Health(left, options.wounds_to_die, "dead")
    return Health(left, options.wounds_to_die, "hurt" if sheet.wounds else "ok")


RULEBOOK = Rulebook(
    id="wtfm",
    name="WTFM",
    credit="WTFM by Kevin S, github.com/t3rminus/wtfm-rpg-system, MIT",
    options=Options,
    sheet=Sheet,
    table=Table,
    actions=(
        Action("characters", Create, create, check_player=check_players_build),
        Action("checks", Check, check),
        Action("wounds", Wound, wound, gm_only=True),
        Action("heals", Heal, heal, gm_only=True),
        Action("armour-changes", ChangeArmour, change_armour, gm_only=True),
        corrections(Correct, check_correction),
    ),
    events=(CheckRolled, Wounded, ArmourBroken, Healed, ArmourChanged),
    health=health,
    evolve=evolve,
    lists={"skills": SKILLS},
    offers=offers,
    changeable_options=("wounds_to_die",),
    check_options=check_options,
    fit=fit,
    is_at_rest=lambda _sheet: True,  # no event for the whole table changes a sheet
)
