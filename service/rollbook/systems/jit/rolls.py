"""Tests, contests and attacks."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from rollbook.systems import Character, Code, Dice, Fact, Refusal, arithmetic, counted
from rollbook.systems.jit.characters import conscious, each_once, modifier_of
from rollbook.systems.jit.sheets import JitScene
from rollbook.systems.jit.skills import ready
from rollbook.systems.wording import joined
from rollbook_schemas import jit
from rollbook_schemas.jit import Attribute, Kind, Outcome, Sheet, Skill
from rollbook_schemas.play import Modifier

TriedT = TypeVar("TriedT", bound=jit.Tried)

TO_HIT = {"melee": 12, "ranged": 15}
BARE_WEAPON_DIE = 6
USUAL_ATTRIBUTE_DIE = 8


def outcome_of(total: int, difficulty: int, *, resisting: bool = False) -> Outcome:
    """A tie succeeds, so in a contest it fails for the one who resists."""
    succeeds = total > difficulty if resisting else total >= difficulty
    return "success" if succeeds else "failure"


@dataclass
class _Attempt:
    """One character's side of a roll."""

    character: Character[Sheet]
    attribute: Attribute
    kind: Kind
    die: int
    skills: list[Skill]
    modifier: int = 0

    def throw(self, dice: Dice) -> jit.Throw:
        bonuses = [Modifier(skill.name, getattr(skill.effects, f"{self.kind}_bonus")) for skill in self.skills]
        bonuses.append(Modifier("modifier", self.modifier))
        modifiers = (modifier_of(self.character.sheet, self.attribute), *(each for each in bonuses if each.value))
        face = dice.roll(self.die)
        total = face + sum(each.value for each in modifiers)
        return jit.Throw(self.character.id, self.attribute, face, modifiers, total)

    def judged(self, event: type[TriedT], throw: jit.Throw, difficulty: int, **more: Any) -> TriedT:
        return event(
            attribute=self.attribute,
            kind=self.kind,
            die=self.die,
            face=throw.face,
            modifiers=throw.modifiers,
            total=throw.total,
            difficulty=difficulty,
            outcome=outcome_of(throw.total, difficulty, resisting=event is jit.TestResisted),
            skills=tuple(skill.name for skill in self.skills),
            mana=sum(skill.mana for skill in self.skills),
            **more,
        )


def _cost(tried: jit.Tried) -> str | None:
    return f"{tried.mana} mana" if tried.mana else None


def _sum(tried: jit.Tried) -> str:
    return arithmetic([tried.face], f"d{tried.die}", tried.modifiers, tried.total)


def test(scene: JitScene, command: jit.Test, dice: Dice) -> Iterator[Fact]:
    kind = command.kind or ("attribute" if command.against else "chance")
    _check_fields(command, kind)
    character = conscious(scene, command.character)
    die = 20 if kind == "chance" else command.die
    attempt = _Attempt(character, command.attribute, kind, die, ready(character, command.skills), command.modifier)

    if command.difficulty is not None:
        tried = attempt.judged(jit.TestRolled, attempt.throw(dice), command.difficulty, opponent=None)
        words = f"tests {command.attribute.title()}: {_sum(tried)} against {tried.difficulty}, {tried.outcome}"
        yield character.fact(tried, words, spends=_cost(tried))
    elif command.against:
        opponent = conscious(scene, command.against)
        attribute = command.against_attribute or command.attribute
        yield from _contest(
            attempt, _Attempt(opponent, attribute, kind, die, ready(opponent, command.against_skills)), dice
        )


def opponent_with_skills(command: jit.Test) -> list[str]:
    return [command.against] if command.against and command.against_skills else []


def _check_fields(command: jit.Test, kind: Kind) -> None:
    if (command.difficulty is None) == (command.against is None):
        field, fault = "difficulty", "Give either `difficulty` or `against`."
    elif command.against == command.character:
        field, fault = "against", "A contest is `against` another character."
    elif not command.against and (command.against_attribute or command.against_skills):
        field, fault = "against", "`against_attribute` and `against_skills` belong to a contest `against` somebody."
    elif kind == "chance" and command.die != USUAL_ATTRIBUTE_DIE:
        field, fault = "die", "A chance test rolls a d20. To choose the `die`, set `kind` to attribute."
    else:
        return
    raise Refusal(fault, Code.invalid_request, field=field)


def _contest(attempt: _Attempt, resistance: _Attempt, dice: Dice) -> Iterator[Fact]:
    challenger, opponent = attempt.character, resistance.character
    first, second = attempt.throw(dice), resistance.throw(dice)
    tried = attempt.judged(jit.TestRolled, first, second.total, opponent=second)
    resisted = resistance.judged(jit.TestResisted, second, first.total, against=challenger.id)

    sides = ((challenger, tried, opponent, "challenges"), (opponent, resisted, challenger, "resists"))
    for one, roll, other, verb in sides:
        words = f"{verb} {other.name}: {_sum(roll)} against {roll.difficulty}, {roll.outcome}"
        yield one.fact(roll, words, involves=[other.id], spends=_cost(roll))
    for one, roll, other, verb in sides:
        if other.hides_rolls and not one.hides_rolls:
            told = jit.ContestTold(roll.face, roll.modifiers, roll.total, roll.outcome)
            yield one.fact(told, f"{verb} {other.name}: {_sum(roll)}, {roll.outcome}")


def attack(scene: JitScene, command: jit.Attack, dice: Dice) -> Iterator[Fact]:
    attacker = conscious(scene, command.character)
    if attacker.sheet.hp == 0:
        raise attacker.refusal("is out of the battle at 0 HP, and can't attack until healed.")
    targets = each_once(scene, command.targets, "targets")
    skills = ready(attacker, command.skills)
    if len(targets) > (reach := 1 + max((skill.effects.extra_targets for skill in skills), default=0)):
        raise attacker.refusal(
            f"reaches {counted(reach, 'target')} with this attack; more need a skill's `extra_targets`."
        )

    attempt = _Attempt(attacker, command.attribute, "chance", 20, skills, command.modifier)
    throw, strike = attempt.throw(dice), _strike(command.targets, skills)
    difficulty = TO_HIT[command.range] if command.difficulty is None else command.difficulty
    critical = throw.total >= difficulty and throw.face >= strike.critical_at
    tried = attempt.judged(jit.AttackRolled, throw, difficulty, attack=strike, critical=critical)
    names = joined(target.name for target in targets)
    words = f"attacks {names}: {_sum(tried)} against {difficulty}, {hit_or_miss(tried)}"
    yield attacker.fact(tried, words, spends=_cost(tried))


def hit_or_miss(roll: jit.AttackRolled | jit.LuckSpent) -> str:
    if roll.critical:
        return "a critical hit"
    return "a hit" if roll.outcome == "success" else "a miss"


def _strike(targets: tuple[str, ...], skills: Sequence[Skill]) -> jit.Strike:
    weapon = max((skill.effects.weapon_die or BARE_WEAPON_DIE for skill in skills), default=BARE_WEAPON_DIE)
    extra = max((skill.effects.extra_die or 0 for skill in skills), default=0)
    dice: tuple[int, ...] = (weapon,)
    if extra:
        dice = (extra,) if any(skill.effects.replaces_weapon for skill in skills) else (weapon, extra)
    return jit.Strike(
        targets,
        dice=dice,
        damage=tuple(Modifier(skill.name, skill.effects.damage) for skill in skills if skill.effects.damage),
        critical_at=20 - sum(skill.effects.critical for skill in skills),
    )
