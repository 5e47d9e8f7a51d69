"""3-D: roll a d12 under stats that sink with each failure, while pressure mounts."""

from rollbook.systems import Action, Rulebook, corrections
from rollbook.systems.three_d import checks, offers, sheets, stats
from rollbook_schemas import three_d

RULEBOOK = Rulebook(
    id="3d",
    name="3-D",
    credit="3-D by Jordan R Trocchiano; made in 3-D",
    options=three_d.Options,
    sheet=three_d.Sheet,
    table=three_d.Table,
    actions=(
        Action("characters", three_d.Create, stats.create),
        Action("checks", three_d.Check, checks.check),
        Action("gm-rolls", three_d.GmRoll, checks.gm_roll, gm_only=True),
        Action("rerolls", three_d.ForceReroll, checks.force_reroll),
        Action("wounds", three_d.Wound, stats.wound, gm_only=True),
        Action("heals", three_d.Heal, stats.heal, gm_only=True),
        Action("situations", three_d.BeginSituation, stats.begin_situation, gm_only=True),
        Action("stats", three_d.AddStat, stats.add_stat, gm_only=True),
        corrections(three_d.Correct, stats.settle),
    ),
    events=(
        three_d.CheckRolled,
        three_d.CheckRerolled,
        three_d.SuccessBought,
        three_d.GmRolled,
        three_d.GmRerolled,
        three_d.RerollForced,
        three_d.Wounded,
        three_d.Healed,
        three_d.SituationBegan,
        three_d.Recovered,
        three_d.StatAdded,
        three_d.StatGained,
    ),
    health=sheets.health,
    evolve=sheets.evolve,
    evolve_table=sheets.evolve_table,
    admit=stats.admit,
    offers=offers.offers,
    is_at_rest=sheets.is_at_rest,
    numbers=sheets.numbers,
    changeable_options=("signatures", "tie_succeeds"),
    lists={
        "stats": three_d.MAIN_STATS,
        "pressure": {"max": checks.MOST_PRESSURE, "success": checks.SUCCESS_COST, "reroll": checks.REROLL_COST},
    },
)
