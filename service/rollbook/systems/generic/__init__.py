"""Any game: stats, tracks, conditions and skills that the table names itself, and formulas for its checks."""

from rollbook.systems import Action, Rulebook
from rollbook.systems.generic import characters, checks, offers, sheets, tracks
from rollbook_schemas import generic

RULEBOOK = Rulebook(
    id="generic",
    name="Any game",
    credit="Rollbook's own generic rules, MIT",
    options=generic.Options,
    sheet=generic.Sheet,
    table=generic.Table,
    actions=(
        Action("characters", generic.Create, characters.create),
        Action("checks", generic.Check, checks.check),
        Action("wounds", generic.Wound, tracks.wound),
        Action("heals", generic.Heal, tracks.heal),
        Action("track-changes", generic.ChangeTrack, tracks.change),
        Action("condition-changes", generic.ChangeConditions, characters.change_conditions),
        Action("skill-purchases", generic.BuySkill, tracks.buy_skill, between_sittings=True),
        Action("sheet-changes", generic.ChangeSheet, characters.change_sheet, between_sittings=True),
    ),
    events=(
        generic.CheckRolled,
        generic.Wounded,
        generic.Healed,
        generic.TrackChanged,
        generic.ConditionsChanged,
        generic.SkillPurchased,
        generic.SheetChanged,
    ),
    health=sheets.health,
    evolve=sheets.evolve,
    offers=offers.offers,
    is_at_rest=lambda _sheet: True,
    numbers=sheets.numbers,
    changeable_options=("health", "tracks", "bands"),
)
