"""What a generic character can do now."""

from collections.abc import Iterator

from rollbook.systems import Character, Offer
from rollbook.systems.generic.sheets import GenericScene
from rollbook.systems.names import folded
from rollbook_schemas import generic
from rollbook_schemas.generic import Sheet


def offers(scene: GenericScene, character: Character[Sheet]) -> Iterator[Offer]:
    id_, sheet = character.id, character.sheet
    dice = "2d6" if scene.options.bands else "1d20"  # a guess at the game, which the label shows
    for stat in sheet.stats:
        check = generic.Check(id_, f"{dice} + @{{{stat.name}}}", label=stat.name)
        yield Offer(f"Roll {dice} + {stat.name}", check, about=f"stats.{stat.name}")
    yield Offer("Roll a formula", generic.Check(id_, dice), needs=("notation",))
    yield Offer("Wound", generic.Wound(id_, amount=1), needs=("amount",))
    yield Offer("Heal", generic.Heal(id_, amount=1), needs=("amount",))
    for track in sheet.tracks:
        if folded(track.name) != folded(scene.options.health):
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
