"""Battles and turns."""

from collections.abc import Iterator

from rollbook.systems import Dice, Fact, Refusal, arithmetic
from rollbook.systems.jit.characters import each_once, modifier_of
from rollbook.systems.jit.sheets import JitScene, needs_refill
from rollbook_schemas import jit


def start(scene: JitScene, command: jit.StartBattle, dice: Dice) -> Iterator[Fact]:
    if scene.table.battle:
        raise Refusal("A battle is going on already; end it first.")
    yield from _initiative(scene, command.characters, dice, jit.BattleStarted, "A battle starts")
    yield from _refill(scene)


def reinforce(scene: JitScene, command: jit.Reinforce, dice: Dice) -> Iterator[Fact]:
    if not (battle := scene.table.battle):
        raise Refusal("There is no battle to join; start one.")
    for place in battle.order:
        if place.character in command.characters:
            raise scene.character(place.character).refusal("is in the battle already.")
    yield from _initiative(scene, command.characters, dice, jit.Reinforced, "Reinforcements come")


def _initiative(
    scene: JitScene, ids: tuple[str, ...], dice: Dice, event: type[jit.BattleStarted | jit.Reinforced], words: str
) -> Iterator[Fact]:
    order = []
    for character in each_once(scene, ids, "characters"):
        face, agility = dice.roll(20), modifier_of(character.sheet, "agility")
        order.append((character, jit.Throw(character.id, "agility", face, (agility,), face + agility.value)))
    order.sort(key=lambda place: -place[1].total)  # stable, so a tie keeps the order given

    names = ", ".join(f"{character.name} {throw.total}" for character, throw in order)
    yield Fact(event(tuple(throw for _, throw in order)), f"{words}: {names}", involves=ids)
    for character, throw in order:
        words = f"joins the battle: {arithmetic([throw.face], 'd20', throw.modifiers, throw.total)}"
        yield character.fact(jit.BattleJoined(throw.face, throw.modifiers, throw.total), words)


def next_turn(scene: JitScene, _command: jit.NextTurn, _: Dice) -> Iterator[Fact]:
    battle = scene.table.battle
    yield Fact(jit.TurnBegan(), f"Turn {battle.turn + 1} begins" if battle else "The next turn begins")
    yield from _refill(scene)


def end(scene: JitScene, _command: jit.EndBattle, _: Dice) -> Iterator[Fact]:
    if not scene.table.battle:
        raise Refusal("There is no battle to end.")
    yield Fact(jit.BattleEnded(), "The battle ends")
    yield from _refill(scene)


def _refill(scene: JitScene) -> Iterator[Fact]:
    for character in scene.everybody(at_rest=False):
        sheet = character.sheet
        if needs_refill(sheet):
            words = f"has {sheet.agility} dodge and {sheet.intelligence} mana again"
            yield character.fact(jit.Refilled(sheet.agility, sheet.intelligence), words)
