"""What a generic character can do now."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollbook.systems import Character, Offer
from rollbook.systems.generic.moves.definitions import rules_of
from rollbook.systems.generic.moves.rules import Rules
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import find, is_among
from rollbook_schemas import generic
from rollbook_schemas.games import MOST_TARGETS, MoveRule
from rollbook_schemas.generic import Sheet


def offers(scene: GenericScene, character: Character[Sheet]) -> Iterator[Offer]:
    id_, sheet = character.id, character.sheet
    rules = rules_of(scene.options)
    dice = "2d6" if scene.options.bands else "1d20"  # with no game this is a guess, which the label shows
    if rules:
        yield from _moves(rules, character)
    for stat in () if rules else sheet.stats:
        check = generic.Check(id_, f"{dice} + @{{{stat.name}}}", label=stat.name)
        yield Offer(f"Roll {dice} + {stat.name}", check, about=f"stats.{stat.name}")
    yield Offer("Roll a formula", generic.Check(id_, dice), needs=("notation",))
    wound, heal = generic.Wound(id_, amount=1), generic.Heal(id_, amount=1)
    if not rules:
        yield Offer("Wound", wound, needs=("amount",))
        yield Offer("Heal", heal, needs=("amount",))
    elif health := find(scene.options.health, sheet.tracks):  # named apart from any move called "heal"
        yield Offer(f"Lose {health.name}", wound, ("amount",), about=f"tracks.{health.name}", brief="-…")
        yield Offer(f"Regain {health.name}", heal, ("amount",), about=f"tracks.{health.name}", brief="+…")
    quiet = [each.name for each in rules.game.tracks if each.quiet] if rules else []
    for track in sheet.tracks:
        if not is_among(track.name, [scene.options.health, *quiet]):
            about = f"tracks.{track.name}"
            yield Offer(f"Spend 1 {track.name}", generic.ChangeTrack(id_, track.name, -1), about=about, brief="-1")
            if track.current != track.max:
                yield Offer(f"Gain 1 {track.name}", generic.ChangeTrack(id_, track.name, 1), about=about, brief="+1")
    for condition in sheet.conditions:
        ended = generic.ChangeConditions(id_, remove=(condition,))
        yield Offer(f"No longer {condition}", ended, about=f"conditions.{condition}", brief="✕")
    yield Offer("Add a condition", generic.ChangeConditions(id_, add=("prone",)), needs=("add",))
    unchanged = generic.ChangeSheet(id_, skills=sheet.skills[:1] or (generic.Skill("any"),))
    yield Offer("Change the sheet", unchanged, needs=("stats", "tracks", "skills"))


def _moves(rules: Rules, character: Character[Sheet]) -> Iterator[Offer]:
    """The saved moves, and then the game's: beside each stat, or by themselves."""
    id_, sheet = character.id, character.sheet
    for saved in sheet.moves or ():
        if rule := find(saved.move, rules.game.moves):
            yield _offer(saved.name, rule, generic.Move(id_, saved.name), about=f"moves.{saved.name}")
    is_first_beside = True
    for rule in rules.game.moves:
        label, command = rule.name[0].upper() + rule.name[1:], generic.Move(id_, rule.name)
        if rule.follows:
            if not sheet.open_roll:
                continue
            command = replace(command, of=sheet.open_roll.action)
        if beside := rule.beside_stats:
            for stat in sheet.stats:
                with_stat = replace(command, inputs={beside.input: beside.value.replace("*", stat.name)})
                brief = None if is_first_beside else rule.name
                yield _offer(f"{label}: {stat.name}", rule, with_stat, about=f"stats.{stat.name}", brief=brief)
            is_first_beside = False
        if not find(rule.name, sheet.moves or ()):
            yield _offer(label, rule, command, asks=any(each.ask for each in rule.inputs))


def _offer(
    label: str,
    rule: MoveRule,
    command: generic.Move,
    *,
    asks: bool = False,
    about: str | None = None,
    brief: str | None = None,
) -> Offer:
    needs = ("inputs",) if asks else ()
    if rule.targets == "none":
        return Offer(label, command, needs, about, brief)
    on_self, most = replace(command, targets=(command.character,)), 1 if rule.targets == "one" else MOST_TARGETS
    return Offer(label, on_self, ("targets", *needs), about, brief, most_targets=most)
