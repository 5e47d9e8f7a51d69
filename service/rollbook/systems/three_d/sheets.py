"""How 3-D's events change a sheet and the table."""

from msgspec.structs import replace

from rollbook.systems import Origin, Scene
from rollbook_schemas import three_d
from rollbook_schemas.events import SittingBegan
from rollbook_schemas.play import EventData, Health, Modifier
from rollbook_schemas.three_d import OpenRoll, Options, Sheet, Table

ThreeDScene = Scene[Sheet, Table, Options]

FULL_STAT = 11


def health(sheet: Sheet, _: Options) -> Health:
    current, full = sum(sheet.stats.values()), FULL_STAT * len(sheet.stats)
    if current == 0:
        return Health(current, full, "out")
    return Health(current, full, "hurt" if current < full else "ok")


def is_at_rest(sheet: Sheet) -> bool:
    is_whole = all(value >= FULL_STAT for value in sheet.stats.values())
    return is_whole and not (sheet.pressure or sheet.open_roll or sheet.signatures_used)


def numbers(sheet: Sheet, _: Options) -> list[Modifier]:
    return [*(Modifier(name, value) for name, value in sheet.stats.items()), Modifier("pressure", sheet.pressure)]


def evolve(sheet: Sheet, event: EventData, origin: Origin) -> Sheet:
    match event:
        case three_d.CheckRerolled():
            undone = _shift(sheet, event.stat, event.stat_restored, -event.pressure_removed)
            return _after_check(undone, event, replace(origin, action=event.of), forced=True)
        case three_d.CheckRolled():
            return _after_check(sheet, event, origin, forced=False)
        case three_d.SuccessBought():
            bought = OpenRoll(
                origin.action, origin.audience, event.stat, sheet.stats[event.stat], "success", 0, 0, "bought"
            )
            used = (*sheet.signatures_used, event.stat) if event.spend == "signature" else sheet.signatures_used
            return replace(sheet, pressure=sheet.pressure - event.cost, signatures_used=used, open_roll=bought)
        case three_d.RerollForced():
            roll = sheet.open_roll and replace(sheet.open_roll, closed=sheet.open_roll.closed or "pressure_spent")
            return replace(sheet, pressure=sheet.pressure - event.cost, open_roll=roll)
        case three_d.Wounded():
            return _shift(sheet, event.stat, -event.lost)
        case three_d.Healed():
            return _shift(sheet, event.stat, event.healed)
        case three_d.SituationBegan():
            return replace(sheet, open_roll=None)
        case three_d.Recovered():
            pressure = 0 if event.pressure_cleared else sheet.pressure
            return replace(sheet, stats=dict.fromkeys(sheet.stats, event.value), pressure=pressure)
        case three_d.StatGained():
            return replace(sheet, stats=sheet.stats | {event.stat: event.value})
        case SittingBegan():
            return replace(sheet, signatures_used=())
    return sheet


def _shift(sheet: Sheet, stat: str, by: int, pressure: int = 0) -> Sheet:
    return replace(sheet, stats=sheet.stats | {stat: sheet.stats[stat] + by}, pressure=sheet.pressure + pressure)


def _after_check(sheet: Sheet, check: three_d.CheckRolled, origin: Origin, *, forced: bool) -> Sheet:
    kept = OpenRoll(
        origin.action,
        origin.audience,
        check.stat,
        check.against,
        check.outcome,
        check.stat_lost,
        check.pressure_gained,
        "forced" if forced else None,
    )
    return replace(_shift(sheet, check.stat, -check.stat_lost, check.pressure_gained), open_roll=kept)


def evolve_table(table: Table, event: EventData, origin: Origin) -> Table:
    match event:
        case three_d.GmRerolled() if table.gm_roll:
            # The new face is as hidden as the reroll, which may be more so than the roll was.
            return replace(
                table, gm_roll=replace(table.gm_roll, audience=origin.audience, face=event.total, forced=True)
            )
        case three_d.GmRolled():
            kept = three_d.GmOpenRoll(origin.action, origin.audience, event.total, event.against, forced=False)
            return replace(table, gm_roll=kept)
        case three_d.SituationBegan():
            return replace(table, situation=table.situation + 1, gm_roll=None)
        case three_d.StatAdded():
            return replace(table, added_stats=(*table.added_stats, event.stat))
    return table
