"""Damage through dodge, armour and HP, and healing."""

from collections.abc import Iterator

from rollbook.systems import Character, Code, Dice, Fact, Refusal, arithmetic
from rollbook.systems.jit.characters import conscious
from rollbook.systems.jit.sheets import JitScene, full_hp, status_at
from rollbook_schemas import jit
from rollbook_schemas.jit import Sheet


def check_players_roll(command: jit.RollDamage) -> None:
    if not command.dodge:
        raise Refusal("Only a GM may deny the targets their `dodge`.", Code.forbidden)


def roll(scene: JitScene, command: jit.RollDamage, dice: Dice) -> Iterator[Fact]:
    attacker = conscious(scene, command.character)
    if hit := attacker.sheet.open_roll:
        scene.act_on(hit, command.of)
    if not hit or not hit.attack:
        raise attacker.refusal("has no open attack: damage follows a hit before their next roll or the turn's end.")
    missed = hit.outcome == "failure"
    if missed and scene.caller_sees(hit):  # a blind attacker rolls either way, and so learns nothing
        raise attacker.refusal(f"missed, with {hit.total} against {hit.difficulty}. Luck may still make it a hit.")
    # A target may have died since the attack; the others still take their shares.
    targets = [scene.character(target, even_dead=True) for target in hit.attack.targets]

    sides = hit.attack.dice * (2 if hit.critical and scene.options.critical == "extra_dice" else 1)
    faces = tuple(map(dice.roll, sides))
    total = sum(faces) + sum(each.value for each in hit.attack.damage)
    words = arithmetic(faces, ", ".join(f"d{each}" for each in sides), hit.attack.damage, total)
    rolled = jit.DamageRolled(hit.action, faces, hit.attack.damage, total, hit.critical)
    if missed:
        yield attacker.fact(rolled, f"rolls damage: {words}, but the attack missed")
        return
    yield attacker.fact(rolled, f"rolls {'critical damage' if hit.critical else 'damage'}: {words}")

    share, remainder = divmod(total, len(targets))
    yield _wounded(targets[0], share + remainder, dodge=command.dodge, armour=True)
    for target in targets[1:]:
        yield _wounded(target, share, dodge=command.dodge, armour=True)


def wound(scene: JitScene, command: jit.Wound, _: Dice) -> Iterator[Fact]:
    yield _wounded(scene.character(command.character), command.damage, dodge=command.dodge, armour=command.armour)


def _wounded(character: Character[Sheet], damage: int, *, dodge: bool, armour: bool) -> Fact:
    sheet = character.sheet
    dodged = min(damage, sheet.dodge) if dodge and sheet.hp >= 0 else 0
    absorbed = min(damage - dodged, sheet.armour) if armour else 0
    lost = damage - dodged - absorbed

    steps = {"dodged": dodged, "stopped by armour": absorbed}
    stopped = "".join(f"{points} {step}, " for step, points in steps.items() if points)
    words = f"takes {damage} damage: {stopped}{lost or 'no'} HP lost"
    if sheet.hp - lost <= 0:
        words += f", and is {status_at(sheet.hp - lost, sheet)}"
    return character.fact(jit.Wounded(damage, dodged, absorbed, lost), words)


def heal(scene: JitScene, command: jit.Heal, _: Dice) -> Iterator[Fact]:
    yield healed(scene.character(command.character), command.points)


def healed(character: Character[Sheet], points: int) -> Fact:
    gained = min(points, full_hp(character.sheet) - character.sheet.hp)
    return character.fact(jit.Healed(points, gained), f"regains {gained} HP" if gained else "has no HP to regain")
