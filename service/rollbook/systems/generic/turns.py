"""The order of turns, which a move's `initiative` step puts characters into."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollbook.systems import Dice, Fact, Origin, Refusal
from rollbook.systems.generic.sheets import GenericScene, is_dead
from rollbook_schemas import generic
from rollbook_schemas.generic import Combatant, Table
from rollbook_schemas.play import EventData


def next_turn(scene: GenericScene, _command: generic.NextTurn, _: Dice) -> Iterator[Fact]:
    order = scene.table.order
    after = next((place + 1 for place, each in enumerate(order) if each.is_up), len(order))
    for place, combatant in enumerate((*order[after:], *order[:after]), after):
        character = scene.even_retired(combatant.character)
        if character and not character.retired and not is_dead(character.sheet, scene.options):
            if place >= len(order):
                yield Fact(generic.RoundBegan(), f"Round {scene.table.round + 1} begins")
            yield character.fact(generic.TurnBegan(combatant.initiative), "takes their turn")
            return
    raise Refusal("Nobody who can act is in the order of turns. Roll initiative first.")


def end_battle(scene: GenericScene, _command: generic.EndBattle, _: Dice) -> Iterator[Fact]:
    if not scene.table.order:
        raise Refusal("There is no battle to end.")
    yield Fact(generic.BattleEnded(), "The battle ends")


def evolve_table(table: Table, event: EventData, origin: Origin) -> Table:
    match event:
        case generic.OrderJoined() if origin.character:
            is_up = any(each.is_up and each.character == origin.character for each in table.order)
            joined = Combatant(origin.action, origin.audience, origin.character, event.total, is_up)
            order = [*(each for each in table.order if each.character != origin.character), joined]
            return replace(table, order=tuple(sorted(order, key=lambda each: -each.initiative)))
        case generic.RoundBegan():
            return replace(table, round=table.round + 1)
        case generic.TurnBegan():
            order = [replace(each, is_up=each.character == origin.character) for each in table.order]
            return replace(table, order=tuple(order))
        case generic.BattleEnded():
            return Table()
    return table
