"""How the generic events change a sheet."""

from collections.abc import Iterable

from msgspec import UNSET
from msgspec.structs import replace

from rollbook.systems import Origin, Scene
from rollbook.systems.names import NamedT, find, folded
from rollbook_schemas import generic
from rollbook_schemas.generic import Options, Sheet, Table, Track, TrackSetting
from rollbook_schemas.play import EventData, Health, Modifier

GenericScene = Scene[Sheet, Table, Options]


def health(sheet: Sheet, options: Options) -> Health:
    if not (track := find(options.health, sheet.tracks)):
        return Health(0, 0, "ok")
    full = track.current if track.max is None else track.max
    return Health(
        track.current, full, "out" if track.current <= track.min else "hurt" if track.current < full else "ok"
    )


def numbers(sheet: Sheet, _: Options) -> list[Modifier]:
    stats = (Modifier(each.name, each.value) for each in sheet.stats)
    return [*stats, *(Modifier(each.name, each.current) for each in sheet.tracks)]


def evolve(sheet: Sheet, event: EventData, _: Origin) -> Sheet:
    match event:
        case generic.Wounded():
            return _shifted(sheet, event.track, -event.taken)
        case generic.Healed():
            return _shifted(sheet, event.track, event.healed)
        case generic.TrackChanged():
            return _shifted(sheet, event.track, event.changed)
        case generic.SkillPurchased():
            skills = (*sheet.skills, generic.Skill(event.name, event.price))
            return replace(_shifted(sheet, event.track, -event.price), skills=skills)
        case generic.ConditionsChanged():
            kept = (each for each in sheet.conditions if each not in event.removed)
            return replace(sheet, conditions=(*kept, *event.added))
        case generic.SheetChanged():
            return changed(sheet, event)
    return sheet


def _shifted(sheet: Sheet, name: str, by: int) -> Sheet:
    tracks = (replace(each, current=each.current + by) if each.name == name else each for each in sheet.tracks)
    return replace(sheet, tracks=tuple(tracks))


def changed(sheet: Sheet, change: generic.SheetChanged) -> Sheet:
    gone = set(map(folded, change.removed))

    def kept(items: Iterable[NamedT]) -> dict[str, NamedT]:
        return {folded(each.name): each for each in items if folded(each.name) not in gone}

    def updated(old: dict[str, NamedT], new: Iterable[NamedT]) -> tuple[NamedT, ...]:
        for each in new:  # what is there keeps its place and its spelling
            key = folded(each.name)
            old[key] = replace(each, name=old[key].name) if key in old else each  # type: ignore[type-var]
        return tuple(old.values())

    tracks = kept(sheet.tracks)
    return replace(
        sheet,
        stats=updated(kept(sheet.stats), change.stats),
        tracks=updated(tracks, [_set(tracks.get(folded(each.name)), each) for each in change.tracks]),
        skills=updated(kept(sheet.skills), change.skills),
    )


def _set(old: Track | None, setting: TrackSetting) -> Track:
    least = (old.min if old else 0) if setting.min is UNSET else setting.min
    most = (old.max if old else None) if setting.max is UNSET else setting.max
    if setting.current is not UNSET:
        current = setting.current
    elif old:
        current = max(least, old.current if most is None else min(old.current, most))
    else:
        current = least if most is None else most
    return Track(setting.name, current, least, most)
