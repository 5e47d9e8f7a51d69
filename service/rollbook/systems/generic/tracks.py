"""The actions that change one track: wounds, heals, awards, spending and buying."""

from collections.abc import Iterable, Iterator

from rollbook.systems import Character, Code, Dice, Fact, did_you_mean
from rollbook.systems.formulas import formula_for
from rollbook.systems.generic import points
from rollbook.systems.generic.moves.definitions import rules_of
from rollbook.systems.generic.moves.playing import with_what_it_sets_off
from rollbook.systems.generic.points import Points
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import find
from rollbook_schemas import generic
from rollbook_schemas.generic import MOST_OF_A_KIND, Sheet, Track


def _track(character: Character[Sheet], name: str) -> Track:
    if track := find(name, character.sheet.tracks):
        return track
    nearest = did_you_mean(name, (each.name for each in character.sheet.tracks))
    raise character.refusal(f"has no track '{name}'.{nearest or ' A sheet change adds one.'}")


def _points(scene: GenericScene, character: Character[Sheet], command: generic.Harm, dice: Dice) -> Points:
    if command.notation is not None:
        formula, modifiers = formula_for(scene, character, command.notation, command.dialect)
        rolled = formula.roll(dice)
        fields = {"formula": formula.text, "modifiers": modifiers, "terms": rolled.terms, "total": rolled.total}
        words = f"{rolled.text} = {rolled.total}{', rounded' if rolled.rounded else ''}"
        return Points(rolled.total, command.halved, words=words, fields=fields)
    if command.total_of:
        total = scene.total()
        words = f"the {total.value} of action {total.action}"
        return Points(total.value, command.halved, words=words, fields={"of": total.action})
    return Points(command.amount or 0, command.halved)


def wound(scene: GenericScene, command: generic.Wound, dice: Dice) -> Iterable[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track or scene.options.health)
    damage = _points(scene, character, command, dice)._replace(kind=command.kind)
    wounded = points.wounded(character, track, damage, scene.options, rules_of(scene.options))
    return with_what_it_sets_off(scene, character, wounded)


def heal(scene: GenericScene, command: generic.Heal, dice: Dice) -> Iterable[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track or scene.options.health)
    healed = points.healed(character, track, _points(scene, character, command, dice), scene.options)
    return with_what_it_sets_off(scene, character, healed)


def change(scene: GenericScene, command: generic.ChangeTrack, _: Dice) -> Iterable[Fact]:
    character = scene.character(command.character)
    track, by = _track(character, command.track), command.by
    changed = points.spent(character, track, -by) if by < 0 else points.changed(character, track, by)
    return with_what_it_sets_off(scene, character, changed)


def buy_skill(scene: GenericScene, command: generic.BuySkill, _: Dice) -> Iterator[Fact]:
    character = scene.character(command.character)
    track = _track(character, command.track)
    if owned := find(command.name, character.sheet.skills):
        raise character.refusal(f"has {owned.name} already.")
    if len(character.sheet.skills) >= MOST_OF_A_KIND:
        raise character.refusal(f"has {MOST_OF_A_KIND} skills, which is the limit.", Code.limit_reached)
    points.require_enough(character, track, command.price)
    price = f"{command.price} {track.name}"
    purchase = generic.SkillPurchased(command.name, command.price, track.name)
    yield character.fact(purchase, f"buys {command.name} for {price}", spends=price)
