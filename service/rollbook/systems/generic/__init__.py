"""Any game: stats, tracks, conditions and skills that the table names itself, and moves that a definition gives."""

from rollbook.systems import Action, Calculator, Rulebook
from rollbook.systems.generic import characters, checks, offers, sheets, tracks, turns
from rollbook.systems.generic.moves import definitions, inputs, playing
from rollbook_schemas import games, generic

RULEBOOK = Rulebook(
    id="generic",
    name="Any game",
    credit="Rollbook's own generic rules, MIT",
    options=generic.Options,
    sheet=generic.Sheet,
    table=generic.Table,
    actions=(
        Action("characters", generic.Create, characters.create),
        Action(
            "moves", generic.Move, playing.make_move, has_spare_dice=True, complete_changes=inputs.with_other_inputs
        ),
        Action("checks", generic.Check, checks.check),
        Action("wounds", generic.Wound, tracks.wound),
        Action("heals", generic.Heal, tracks.heal),
        Action("track-changes", generic.ChangeTrack, tracks.change),
        Action("condition-changes", generic.ChangeConditions, characters.change_conditions),
        Action("skill-purchases", generic.BuySkill, tracks.buy_skill, between_sittings=True),
        Action("sheet-changes", generic.ChangeSheet, characters.change_sheet, between_sittings=True),
        Action("turns", generic.NextTurn, turns.next_turn, gm_only=True),
        Action("battle-ends", generic.EndBattle, turns.end_battle, gm_only=True),
    ),
    events=(
        generic.CheckRolled,
        generic.Wounded,
        generic.Healed,
        generic.TrackChanged,
        generic.ConditionsChanged,
        generic.SkillPurchased,
        generic.SheetChanged,
        generic.MoveMade,
        generic.MoveTold,
        generic.TargetRolled,
        generic.OrderJoined,
        generic.RoundBegan,
        generic.TurnBegan,
        generic.BattleEnded,
    ),
    health=sheets.health,
    evolve=sheets.evolve,
    offers=offers.offers,
    is_at_rest=lambda _sheet: True,
    numbers=sheets.numbers,
    changeable_options=("health", "tracks", "bands", "game"),
    evolve_table=turns.evolve_table,
    derived=sheets.derived,
    admit=characters.admit,
    fit=sheets.fit,
    read_options=definitions.with_game_read,
    lists={"games": definitions.shipped_list()},
    calculators=(Calculator("game-checks", games.CheckGame, games.CheckedGame, definitions.check_game),),
)
