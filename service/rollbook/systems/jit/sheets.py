"""How Just In Time's events change a sheet and the table."""

from collections.abc import Container

from msgspec.structs import asdict, replace

from rollbook.systems import Origin, Scene
from rollbook_schemas import jit
from rollbook_schemas.jit import Options, Sheet, Table
from rollbook_schemas.play import EventData, Health, HealthStatus

JitScene = Scene[Sheet, Table, Options]


def full_hp(sheet: Sheet) -> int:
    return 2 * sheet.life


def status_at(hp: int, sheet: Sheet) -> HealthStatus:
    if hp > 0:
        return "ok" if hp == full_hp(sheet) else "hurt"
    if hp == 0:
        return "out"
    return "unconscious" if hp >= -sheet.life else "dead"


def health(sheet: Sheet, _: Options) -> Health:
    return Health(sheet.hp, full_hp(sheet), status_at(sheet.hp, sheet))


def needs_refill(sheet: Sheet) -> bool:
    return sheet.hp > 0 and (sheet.dodge, sheet.mana) != (sheet.agility, sheet.intelligence)


def is_at_rest(sheet: Sheet) -> bool:
    return not (sheet.open_roll or needs_refill(sheet) or any(skill.used_today for skill in sheet.skills))


def evolve(sheet: Sheet, event: EventData, origin: Origin) -> Sheet:
    roll = sheet.open_roll
    match event:
        case jit.Tried():
            return replace(_use_up(sheet, event.skills, event.mana), open_roll=_opened(event, origin))
        case jit.LuckSpent() if roll:
            raised = replace(
                roll, luck=roll.luck + event.bonus, total=event.total, outcome=event.outcome, critical=event.critical
            )
            return replace(sheet, luck=sheet.luck - event.cost, open_roll=raised)
        case jit.ContestShifted() if roll and roll.action == event.of:
            return replace(sheet, open_roll=replace(roll, difficulty=event.difficulty, outcome=event.outcome))
        case jit.DamageRolled() | jit.TurnBegan() | jit.BattleStarted() | jit.BattleEnded() if roll:
            return replace(sheet, open_roll=None)
        case jit.Wounded():
            return replace(sheet, dodge=sheet.dodge - event.dodged, hp=sheet.hp - event.lost)
        case jit.Healed():
            return replace(sheet, hp=sheet.hp + event.healed)
        case jit.LuckAwarded():
            return replace(sheet, luck=sheet.luck + event.gained)
        case jit.SkillPointsAwarded():
            return replace(sheet, skill_points=sheet.skill_points + event.points)
        case jit.SkillPurchased():
            return _with_skill(sheet, event)
        case jit.SkillUsed():
            return _use_up(sheet, [event.skill], event.mana)
        case jit.Refilled():
            return replace(sheet, dodge=event.dodge, mana=event.mana)
        case jit.DayBegan():
            return replace(sheet, skills=tuple(replace(skill, used_today=0) for skill in sheet.skills))
    return sheet


def _opened(tried: jit.Tried, origin: Origin) -> jit.OpenRoll:
    roll = jit.OpenRoll(
        origin.action, origin.audience, tried.kind, tried.face, 0, tried.total, tried.difficulty, tried.outcome
    )
    match tried:
        case jit.TestRolled():
            return replace(roll, against=tried.opponent.character) if tried.opponent else roll
        case jit.AttackRolled():
            return replace(roll, attack=tried.attack, critical=tried.critical)
        case jit.TestResisted():
            return replace(roll, against=tried.against, resisting=True)
    return roll


def _use_up(sheet: Sheet, names: Container[str], mana: int) -> Sheet:
    if not names:
        return sheet
    skills = tuple(
        replace(skill, used_today=skill.used_today + 1) if skill.uses_per_day and skill.name in names else skill
        for skill in sheet.skills
    )
    return replace(sheet, skills=skills, mana=sheet.mana - mana)


def _with_skill(sheet: Sheet, purchase: jit.SkillPurchased) -> Sheet:
    # An upgrade gives back none of the day's uses.
    used = sum(skill.used_today for skill in sheet.skills if skill.name == purchase.skill.name)
    bought = jit.Skill(**asdict(purchase.skill), used_today=used)
    skills = {skill.name: skill for skill in (*sheet.skills, bought)}.values()
    armour = sum(skill.effects.armour for skill in skills)
    return replace(sheet, skills=tuple(skills), armour=armour, skill_points=sheet.skill_points - purchase.cost)


def evolve_table(table: Table, event: EventData, origin: Origin) -> Table:
    if not (battle := table.battle):
        return Table(jit.Battle(turn=1, order=())) if isinstance(event, jit.BattleStarted) else table
    match event:
        case jit.BattleJoined() if origin.character:
            place = jit.Combatant(origin.action, origin.audience, origin.character, event.total)
            order = sorted((*battle.order, place), key=lambda each: -each.initiative)
            return Table(replace(battle, order=tuple(order)))
        case jit.TurnBegan():
            return Table(replace(battle, turn=battle.turn + 1))
        case jit.BattleEnded():
            return Table(battle=None)
    return table
