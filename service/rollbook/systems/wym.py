"""When you move: 2d6 for every risky movement, and a body clock."""

from collections.abc import Container, Iterator
from typing import get_args

from msgspec import Struct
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
from rollbook_schemas import wym
from rollbook_schemas.events import SittingBegan
from rollbook_schemas.play import EventData, Health, HealthStatus, Modifier
from rollbook_schemas.wym import Ability, Option, Options, Outcome, Sheet, Stat, Table

WymScene = Scene[Sheet, Table, Options]


class Playbook(Struct, frozen=True):
    """`stats` are dealt out freely, except that `best_stat` gets the +1."""

    best_stat: Stat | None
    stats: tuple[int, int, int]
    clock: int
    option_bonus: int
    options: tuple[Option, ...]
    abilities: tuple[Ability, ...]


PLAYBOOKS = {
    "jog": Playbook(
        "feet", (1, 0, -1), 6, 1, ("long_distance", "sprint", "dance", "jump", "tumble"), ("dope", "wardrobe")
    ),
    "lifter": Playbook("arms", (1, 0, -1), 8, 1, ("brawl", "weapon", "lift", "throw", "impress"), ("gang", "berserk")),
    "nimble": Playbook(
        "fingers", (1, 0, -1), 6, 1, ("dipper", "artist", "burglar", "fix", "touchtyping"), ("contact", "lab")
    ),
    "clumsy": Playbook(None, (-1, -1, -2), 8, -1, ("fall", "drop", "break"), ("lucky", "convincing")),
}
REPEATABLE = ("dope", "wardrobe", "lab")
ABILITY_WORDS = {
    "dope": "takes dope",
    "wardrobe": "turns to their wardrobe",
    "gang": "calls on their gang",
    "berserk": "goes berserk",
    "contact": "calls on a contact",
    "lab": "works in their lab",
    "convincing": "makes a convincing case",
}
MC_MOVES = {
    "stopped": "something halts the movement",
    "slowed": "it takes longer than hoped",
    "noticed": "somebody takes notice",
    "fall": "a tumble to the ground",
    "drop": "what was held slips away",
    "malfunction": "a device gives out",
    "hurt": "an injury, or a daze",
    "offstage": "events move on elsewhere",
    "threatened": "a danger looms",
    "trap_avoided": "the mark sees through the trick",
    "disliked": "somebody takes offence",
    "mistyped": "a wrong keystroke is sent",
}


def check_players_build(command: wym.Create) -> None:
    name, playbook = command.playbook, PLAYBOOKS[command.playbook]
    stats = (command.feet, command.arms, command.fingers)
    if sorted(stats) != sorted(playbook.stats) or (playbook.best_stat and getattr(command, playbook.best_stat) != 1):
        best = f", with the +1 in {playbook.best_stat}" if playbook.best_stat else ", in any order"
        raise Refusal(f"The {name}'s stats are {', '.join(f'{stat:+}' for stat in playbook.stats)}{best}.")
    if command.option not in playbook.options:
        raise Refusal(f"The {name}'s option is one of {', '.join(playbook.options)}.")
    if command.ability not in playbook.abilities:
        raise Refusal(f"The {name}'s ability is {' or '.join(playbook.abilities)}.")


def create(scene: WymScene, command: wym.Create, _: Dice) -> Iterator[Fact]:
    name, stats = command.playbook, (command.feet, command.arms, command.fingers)
    sheet = Sheet(name, *stats, command.option, command.ability, PLAYBOOKS[name].clock)
    sheet = replace(sheet, background=command.background, appearance=command.appearance)
    option = command.option.replace("_", " ")
    yield scene.create(
        command, sheet, f"enters as the {name}, with the option {option} and the ability {sheet.ability}"
    )


def move(scene: WymScene, command: wym.Move, dice: Dice) -> Iterator[Fact]:
    character = _awake(scene, command.character)
    sheet = character.sheet
    modifiers = [Modifier(command.stat, getattr(sheet, command.stat))]
    if command.option_applies:
        modifiers.append(Modifier(sheet.option, PLAYBOOKS[sheet.playbook].option_bonus))
    if sheet.clock - sheet.filled <= 2 and not sheet.berserk:
        modifiers.append(Modifier("body clock", -1))
    if command.modifier:
        modifiers.append(Modifier("modifier", command.modifier))
    rolled = _roll(dice, command.stat, tuple(modifiers))
    yield character.fact(rolled, f"moves with {command.stat}: {_result(rolled)}")


def _roll(dice: Dice, stat: Stat, modifiers: tuple[Modifier, ...]) -> wym.MoveRolled:
    faces = (dice.roll(6), dice.roll(6))
    total = sum(faces) + sum(each.value for each in modifiers)
    return wym.MoveRolled(stat, faces, modifiers, total, _outcome(total))


def _outcome(total: int) -> Outcome:
    if total >= 10:
        return "success"
    return "partial" if total >= 7 else "miss"


def _result(rolled: wym.MoveRolled) -> str:
    modifiers = [replace(each, source=each.source.replace("_", " ")) for each in rolled.modifiers]
    return f"{arithmetic(rolled.faces, '2d6', modifiers, rolled.total)}, {rolled.outcome}"


def _awake(scene: WymScene, character_id: str) -> Character[Sheet]:
    character = scene.character(character_id)
    if _status(character.sheet) == "unconscious":
        remedy = "healed" if character.sheet.filled == character.sheet.clock else "healed or rested"
        raise character.refusal(f"is unconscious, and must be {remedy} first.")
    return character


def mc_move(scene: WymScene, command: wym.McMove, _: Dice) -> Iterator[Fact]:
    moved = wym.McMoved(command.move, command.hard)
    words = f"a {'hard' if command.hard else 'soft'} move: {MC_MOVES.get(command.move, command.move)}"
    if command.character:
        yield scene.character(command.character).fact(moved, f"faces {words}")
    else:
        yield Fact(moved, f"The MC makes {words}")


def wound(scene: WymScene, command: wym.Wound, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    blank = character.sheet.clock - character.sheet.filled
    filled = min(command.segments, blank)
    words = f"is hurt, filling {counted(filled, 'segment')}"
    if not blank:
        words = "is hurt, but their clock is full already"
    elif filled == blank:
        words += ", and rages on with a full clock" if character.sheet.berserk else ", and is unconscious"
    yield character.fact(wym.Wounded(command.segments, filled), words)


def heal(scene: WymScene, command: wym.Heal, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    cleared = min(command.segments, character.sheet.filled)
    words = f"is treated, clearing {counted(cleared, 'segment')}" if cleared else "is treated, and has nothing to clear"
    yield character.fact(wym.Healed(command.segments, cleared), words)


def rest(scene: WymScene, command: wym.Rest, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    filled = character.sheet.filled
    if filled == character.sheet.clock:
        raise character.refusal("has a full clock, which needs healing rather than rest.")
    cleared = filled
    if filled > 2:
        cleared = 1 if command.length == "week" else 0
    words = f"rests for a {command.length}"
    if cleared:
        words += f", clearing {counted(cleared, 'segment')}"
    elif filled:
        words += ", which is too short to clear a segment"
    yield character.fact(wym.Rested(command.length, cleared), words)


def die(scene: WymScene, command: wym.Die, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    if character.sheet.filled < character.sheet.clock:
        raise character.refusal("can die only on a full clock.")
    yield character.fact(wym.Died(), "dies: help came too late")


def use_ability(scene: WymScene, command: wym.UseAbility, dice: Dice) -> Iterator[Fact]:
    character = _awake(scene, command.character)
    sheet = character.sheet
    if sheet.berserk:
        raise character.refusal("is berserk already.")
    if sheet.ability_used and sheet.ability not in REPEATABLE:
        raise character.refusal(f"has used {sheet.ability} in this sitting; it comes back at the next.")
    if sheet.ability != "lucky":
        risky = sheet.ability == "dope" and sheet.ability_used
        words = ABILITY_WORDS[sheet.ability]
        if risky:
            words += " again, and risks side effects"
        yield character.fact(wym.AbilityUsed(sheet.ability, risky), words)
        return

    if not (last := sheet.open_roll):
        raise character.refusal("has made no move to roll again.")
    scene.act_on(last, command.of)
    new = _roll(dice, last.stat, last.modifiers)
    rerolled = wym.MoveRerolled(new.stat, new.faces, new.modifiers, new.total, new.outcome, of=last.action)
    yield character.fact(rerolled, f"is lucky, and rolls the move again: {_result(new)}", spends="their luck")


def end_berserk(scene: WymScene, command: wym.EndBerserk, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    if not character.sheet.berserk:
        raise character.refusal("is not berserk.")
    yield character.fact(wym.BerserkEnded(), "stops raging, and falls unconscious")


def offers(_: WymScene, character: Character[Sheet]) -> Iterator[Offer]:
    id_, sheet = character.id, character.sheet
    for stat in get_args(Stat):
        yield Offer(f"Move with {stat}", wym.Move(id_, stat), about=stat)
    option = sheet.option.replace("_", " ")
    for stat in get_args(Stat):
        helped = wym.Move(id_, stat, option_applies=True)
        yield Offer(f"Move with {stat} and {option}", helped, about=stat, brief=f"with {option}")
    last = sheet.open_roll.action if sheet.ability == "lucky" and sheet.open_roll else None
    yield Offer(f"Use {sheet.ability}", wym.UseAbility(id_, of=last))
    yield Offer("End the berserk", wym.EndBerserk(id_))
    yield Offer("Wound", wym.Wound(id_, 1), needs=("segments",))
    yield Offer("Heal", wym.Heal(id_, 1), needs=("segments",))


def settle(_scene: WymScene, character: Character[Sheet], given: Container[str]) -> Sheet:
    name, playbook = character.sheet.playbook, PLAYBOOKS[character.sheet.playbook]
    for field, allowed in (("option", playbook.options), ("ability", playbook.abilities)):
        if (field in given or "playbook" in given) and getattr(character.sheet, field) not in allowed:
            raise character.refusal(f"would be the {name}, whose `{field}` is one of {', '.join(allowed)}.")
    if character.sheet.filled > character.sheet.clock:
        raise character.refusal(f"can't have more segments `filled` than the {character.sheet.clock} of their `clock`.")
    return character.sheet


def evolve(sheet: Sheet, event: EventData, origin: Origin) -> Sheet:
    match event:
        case wym.MoveRerolled() if sheet.open_roll:
            # The new result is as hidden as the reroll, which may be more so than the move was.
            kept = replace(sheet.open_roll, audience=origin.audience, total=event.total, outcome=event.outcome)
            return replace(sheet, open_roll=kept, ability_used=True)
        case wym.MoveRolled():
            kept = wym.OpenRoll(origin.action, origin.audience, event.stat, event.modifiers, event.total, event.outcome)
            return replace(sheet, open_roll=kept)
        case wym.Wounded():
            return replace(sheet, filled=sheet.filled + event.filled)
        case wym.Healed() | wym.Rested():
            return replace(sheet, filled=sheet.filled - event.cleared, collapsed=False)
        case wym.Died():
            return replace(sheet, dead=True, berserk=False)
        case wym.AbilityUsed():
            return replace(sheet, ability_used=True, berserk=event.ability == "berserk")
        case wym.BerserkEnded():
            return replace(sheet, berserk=False, collapsed=True)
        case SittingBegan():
            return replace(sheet, ability_used=False)
    return sheet


def _status(sheet: Sheet) -> HealthStatus:
    if sheet.dead:
        return "dead"
    if sheet.collapsed or (sheet.filled == sheet.clock and not sheet.berserk):
        return "unconscious"
    return "hurt" if sheet.filled else "ok"


def health(sheet: Sheet, _: Options) -> Health:
    return Health(sheet.clock - sheet.filled, sheet.clock, _status(sheet))


RULEBOOK = Rulebook(
    id="wym",
    name="When you move",
    credit="When you move © 2016 Bruno Bord, github.com/brunobord/move-world, CC BY 2.0",
    options=Options,
    sheet=Sheet,
    table=Table,
    actions=(
        Action("characters", wym.Create, create, check_player=check_players_build),
        Action("moves", wym.Move, move),
        Action("mc-moves", wym.McMove, mc_move, gm_only=True),
        Action("wounds", wym.Wound, wound, gm_only=True),
        Action("heals", wym.Heal, heal, gm_only=True),
        Action("rests", wym.Rest, rest, gm_only=True),
        Action("deaths", wym.Die, die, gm_only=True),
        Action("ability-uses", wym.UseAbility, use_ability),
        Action("berserk-ends", wym.EndBerserk, end_berserk),
        corrections(wym.Correct, settle),
    ),
    events=(
        wym.MoveRolled,
        wym.MoveRerolled,
        wym.McMoved,
        wym.Wounded,
        wym.Healed,
        wym.Rested,
        wym.Died,
        wym.AbilityUsed,
        wym.BerserkEnded,
    ),
    health=health,
    evolve=evolve,
    offers=offers,
    is_at_rest=lambda sheet: not sheet.ability_used,
    lists={"playbooks": PLAYBOOKS, "mc_moves": MC_MOVES},
)
