"""Stats: who has which, and how the GM lowers and restores them."""

from collections.abc import Iterator

from msgspec.structs import replace

from rollbook.systems import Character, Code, Dice, Fact, Refusal, counted, did_you_mean
from rollbook.systems.three_d.sheets import FULL_STAT, ThreeDScene
from rollbook_schemas import three_d
from rollbook_schemas.three_d import Sheet

MOST_STATS = 50


def _stats(scene: ThreeDScene) -> tuple[str, ...]:
    return three_d.MAIN_STATS + scene.options.extra_stats + scene.table.added_stats


def _require_known(scene: ThreeDScene, stat: str, field: str) -> None:
    if stat not in (stats := _stats(scene)):
        detail = f"There is no stat '{stat}'.{did_you_mean(stat, stats)} The stats are {', '.join(stats)}."
        raise Refusal(detail, Code.invalid_request, field=field)


def stat_of(scene: ThreeDScene, character_id: str, stat: str) -> tuple[Character[Sheet], int]:
    character = scene.character(character_id)
    _require_known(scene, stat, "stat")
    if stat not in character.sheet.stats:  # only an imported log can leave a sheet so
        raise character.refusal(f"has no stat '{stat}'.")
    return character, character.sheet.stats[stat]


def create(scene: ThreeDScene, command: three_d.Create, _: Dice) -> Iterator[Fact]:
    signatures = command.signatures or {}
    for stat in signatures:
        _require_known(scene, stat, "signatures")
    sheet = Sheet(dict.fromkeys(_stats(scene), FULL_STAT), 0, signatures, signatures_used=(), open_roll=None)
    yield scene.create(command, sheet, f"enters with every stat at {FULL_STAT}")


def admit(scene: ThreeDScene, character: Character[Sheet]) -> Sheet:
    """An imported character's sheet, with the stats that this session has and theirs lacked."""
    return replace(character.sheet, stats=dict.fromkeys(_stats(scene), FULL_STAT) | character.sheet.stats)


def settle(scene: ThreeDScene, character: Character[Sheet], _: object) -> Sheet:
    sheet = character.sheet
    for field in ("stats", "signatures", "signatures_used"):
        for stat in getattr(sheet, field):
            _require_known(scene, stat, f"set.{field}")
    used = tuple(stat for stat in dict.fromkeys(sheet.signatures_used) if stat in sheet.signatures)
    return replace(sheet, stats=scene.character(character.id).sheet.stats | sheet.stats, signatures_used=used)


def wound(scene: ThreeDScene, command: three_d.Wound, _: Dice) -> Iterator[Fact]:
    character, value = stat_of(scene, command.character, command.stat)
    lost = min(command.points, value)
    words = f"loses {counted(lost, 'point')} of {command.stat}{defeat(character, lost)}"
    if not lost:
        words = f"has no {command.stat} left to lose"
    yield character.fact(three_d.Wounded(command.stat, command.points, lost), words)


def defeat(character: Character[Sheet], lost: int) -> str:
    """Words to add if this loss takes their last points."""
    return ", and is out" if 0 < lost == sum(character.sheet.stats.values()) else ""


def heal(scene: ThreeDScene, command: three_d.Heal, _: Dice) -> Iterator[Fact]:
    character, value = stat_of(scene, command.character, command.stat)
    healed = min(command.points, FULL_STAT - value)
    words = f"regains {counted(healed, 'point')} of {command.stat}" if healed else f"has no {command.stat} to regain"
    yield character.fact(three_d.Healed(command.stat, command.points, healed), words)


def begin_situation(scene: ThreeDScene, command: three_d.BeginSituation, _: Dice) -> Iterator[Fact]:
    yield Fact(three_d.SituationBegan(command.clear_pressure), "A new situation begins")
    for character in scene.everybody(at_rest=False):
        relieved = command.clear_pressure and character.sheet.pressure > 0
        if relieved or any(value < FULL_STAT for value in character.sheet.stats.values()):
            words = f"has every stat at {FULL_STAT}"
            if relieved:
                words += ", and no pressure"
            yield character.fact(three_d.Recovered(FULL_STAT, relieved), words)


def add_stat(scene: ThreeDScene, command: three_d.AddStat, _: Dice) -> Iterator[Fact]:
    stats = _stats(scene)
    if command.stat.lower() in map(str.lower, stats):
        raise Refusal(f"The table has the stat '{command.stat}' already.")
    if len(stats) >= MOST_STATS:
        raise Refusal(f"A table has at most {MOST_STATS} stats.", Code.limit_reached)
    yield Fact(three_d.StatAdded(command.stat), f"The game has a new stat: {command.stat}")
    for character in scene.everybody():
        yield character.fact(three_d.StatGained(command.stat, FULL_STAT), f"has {command.stat} at {FULL_STAT}")
