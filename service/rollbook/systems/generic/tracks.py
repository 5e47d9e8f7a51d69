"""What moves a track: wounds, heals, awards, spending and buying."""

from collections.abc import Iterator
from typing import Any

from rollbook.systems import Character, Code, Dice, Fact, did_you_mean
from rollbook.systems.formulas import formula_for
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import find, folded
from rollbook_schemas import generic
from rollbook_schemas.generic import LARGEST, MOST_OF_A_KIND, Sheet, Track


def _track(character: Character[Sheet], name: str) -> Track:
    if track := find(name, character.sheet.tracks):
        return track
    nearest = did_you_mean(name, (each.name for each in character.sheet.tracks))
    raise character.refusal(f"has no track '{name}'.{nearest or ' A sheet change adds one.'}")


def _room(track: Track) -> int:
    return (LARGEST if track.max is None else track.max) - track.current


def _points(
    scene: GenericScene, character: Character[Sheet], command: generic.Harm, dice: Dice
) -> tuple[int, dict[str, Any], str]:
    """How many points a wound or a heal is for, and where they come from: as its event's fields, and in words."""
    source: dict[str, Any] = {}
    if command.notation is not None:
        formula, modifiers = formula_for(scene, character, command.notation, command.dialect)
        rolled = formula.roll(dice)
        source = {"formula": formula.text, "modifiers": modifiers, "terms": rolled.terms, "total": rolled.total}
        points, words = rolled.total, f"{rolled.text} = {rolled.total}{', rounded' * rolled.rounded}"
    elif command.total_of:
        total = scene.total()
        points, source, words = total.value, {"of": total.action}, f"the {total.value} of action {total.action}"
    else:
        points, words = command.amount or 0, str(command.amount) * command.halved
    words = f" ({words}{', halved' * command.halved})" if words else ""
    return max(points, 0) // (2 if command.halved else 1), source | {"halved": command.halved}, words


def wound(scene: GenericScene, command: generic.Wound, dice: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track or scene.options.health)
    amount, source, words = _points(scene, character, command, dice)
    taken = min(amount, track.current - track.min)
    wounded = generic.Wounded(track=track.name, amount=amount, taken=taken, lost=amount - taken, **source)
    is_out = taken == track.current - track.min and folded(track.name) == folded(scene.options.health)
    beyond = _beyond(wounded.lost, "minimum")
    yield character.fact(
        wounded, f"loses {taken} {track.name}{words}{beyond}{', and is out' * is_out}", tells_of_sheet=True
    )


def heal(scene: GenericScene, command: generic.Heal, dice: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track or scene.options.health)
    amount, source, words = _points(scene, character, command, dice)
    gained = min(amount, _room(track))
    healed = generic.Healed(track=track.name, amount=amount, healed=gained, lost=amount - gained, **source)
    yield character.fact(
        healed, f"regains {gained} {track.name}{words}{_beyond(healed.lost, 'maximum')}", tells_of_sheet=True
    )


def _beyond(lost: int, end: str) -> str:
    return f"; {lost} more is lost to the {end}" if lost else ""


def _require_enough(character: Character[Sheet], track: Track, cost: int) -> None:
    if track.current - cost < track.min:
        least = f", which can't go below {track.min}" if track.min else ""
        raise character.refusal(f"has {track.current} {track.name}{least}, and this takes {cost}.")


def change(scene: GenericScene, command: generic.ChangeTrack, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track)
    _require_enough(character, track, -command.by)
    changed = min(command.by, _room(track))
    event = generic.TrackChanged(track.name, command.by, changed, lost=command.by - changed)
    words = f"{'spends' if changed < 0 else 'gains'} {abs(changed)} {track.name}{_beyond(event.lost, 'maximum')}"
    yield character.fact(event, words, spends=f"{-changed} {track.name}" if changed < 0 else None)


def buy_skill(scene: GenericScene, command: generic.BuySkill, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track)
    if owned := find(command.name, character.sheet.skills):
        raise character.refusal(f"has {owned.name} already.")
    if len(character.sheet.skills) >= MOST_OF_A_KIND:
        raise character.refusal(f"has {MOST_OF_A_KIND} skills, which is the limit.", Code.limit_reached)
    _require_enough(character, track, command.price)
    price = f"{command.price} {track.name}"
    purchase = generic.SkillPurchased(command.name, command.price, track.name)
    yield character.fact(purchase, f"buys {command.name} for {price}", spends=price)
