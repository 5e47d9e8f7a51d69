"""The generic rulebook, with results that are known by hand."""

import pytest

from tests.support.seats import OPERATOR, actions, data
from tests.systems.game import Game, refused

BANDS = [{"outcome": "miss"}, {"at_least": 10, "outcome": "hit"}, {"at_least": 7, "outcome": "mixed"}]


@pytest.fixture
def game():
    return Game("generic")


@pytest.fixture
def ken(game):
    """With dex 3, 20 hp of 20, and no luck."""
    return game.create("ken")


@pytest.fixture
def gm(table):
    gm = table("generic")
    gm.create("ken")
    return gm


def tracks(character):
    return {each.name: (each.min, each.current, each.max) for each in character.tracks}


def test_a_name_is_enough_and_gives_no_token_bar(game):
    assert game.create("nobody", stats=[], tracks=[]).health == (0, 0, "ok")


def test_a_track_starts_at_its_max_or_else_at_its_min(game):
    given = [{"name": "a", "max": 5}, {"name": "b"}, {"name": "c", "min": -3}, {"name": "d", "max": 5, "current": 2}]
    started = {"a": (0, 5, 5), "b": (0, 0, None), "c": (-3, -3, None), "d": (0, 2, 5)}
    assert tracks(game.create("vi", tracks=given)) == started


def test_a_characters_own_tracks_adjust_the_sessions():
    game = Game("generic", health="Harm", tracks=[{"name": "harm", "min": -2, "max": 6}, {"name": "xp"}])
    vi = game.create("vi", tracks=[{"name": "HARM", "max": 8}])
    assert tracks(vi) == {"HARM": (-2, 8, 8), "xp": (0, 0, None)}
    vi("wounds", amount=8)
    assert vi.health == (0, 8, "hurt")
    vi("wounds", amount=2)
    assert vi.health == (-2, 8, "out")


@pytest.mark.parametrize("track", [{"max": -1}, {"min": 3, "current": 2}, {"max": 3, "current": 4}])
def test_a_default_track_that_nobody_could_have_is_refused(gm, track):
    options = {"tracks": [{"name": "hp"} | track]}
    opening = {"name": "Keep", "system": "generic", "options": options}
    assert gm.server.http.post("/v1/sessions", json=opening, headers=OPERATOR).status_code == 422
    assert gm.request("PATCH", "", json={"options": options}).status_code == 422


@pytest.mark.parametrize(
    ("name", "typed"), [("Сила", "СИЛА"), ("Größe", "GRÖSSE"), ("敏捷", "敏捷"), ("İrade", "irade")]
)
def test_names_match_in_any_script_and_case(game, name, typed):
    vi = game.create("vi", stats=[{"name": name, "value": 2}])
    assert vi("checks", 5, notation=f"d6 + @{typed}").total == 7
    with refused("named twice"):
        game.create("bo", stats=[{"name": name, "value": 1}, {"name": typed, "value": 2}])


def test_a_formula_takes_stats_and_tracks_as_they_are_then(ken):
    ken("sheet-changes", stats=[{"name": "Sleight of hand", "value": -1}])
    ken("wounds", amount=5)
    roll = ken("checks", 10, notation="d20 + @DEX + @{sleight of hand} + @hp")
    assert [(each.source, each.value) for each in roll.modifiers] == [("dex", 3), ("Sleight of hand", -1), ("hp", 15)]
    assert (roll.total, roll.outcome) == (27, None)
    with refused("no stat or track 'dexx'.*dex"):
        ken("checks", 10, notation="d20 + @dexx")


@pytest.mark.parametrize(("under", "outcomes"), [(False, "failure success success"), (True, "success success failure")])
def test_a_tie_succeeds(ken, under, outcomes):
    rolls = [ken("checks", face, notation="d20", against=12, under=under) for face in (11, 12, 13)]
    assert [roll.outcome for roll in rolls] == outcomes.split()


def test_the_sessions_bands_serve_unless_the_check_says_otherwise():
    vi = Game("generic", bands=BANDS).create("vi")
    assert [vi("checks", face, notation="d12").outcome for face in (6, 7, 9, 10)] == ["miss", "mixed", "mixed", "hit"]
    assert vi("checks", 6, notation="d12", against=6).outcome == "success"
    assert vi("checks", 6, notation="d12", bands=[{"outcome": "any"}]).outcome == "any"
    assert vi("checks", 6, notation="d12", bands=[]).outcome is None


@pytest.mark.parametrize(
    ("fields", "words"),
    [
        ({"bands": BANDS[1:]}, "lowest"),
        ({"bands": [*BANDS, BANDS[1]]}, "one of its own"),
        ({"bands": BANDS, "against": 7}, "not both"),
        ({"under": True}, "needs a number"),
    ],
)
def test_a_check_that_could_not_be_judged_is_refused(ken, fields, words):
    with refused(words):
        ken("checks", 1, notation="d6", **fields)


def test_a_fractional_check_reads_as_the_same_free_roll_does(ken):
    check, free = (ken(route, 14, notation="d20 + 0.08") for route in ("checks", "rolls"))
    assert (check.total, check.exact, check.texts) == (14, "14.08", free.texts)
    assert ken("wounds", 5, notation="d6 / 2").texts == ["Ken loses 2 hp (1d6 (5) / 2 = 2, rounded)"]


def test_wounds_and_heals_stop_at_the_ends_and_say_what_was_lost(ken):
    wound = ken("wounds", amount=26)
    assert (wound.taken, wound.lost, ken.health) == (20, 6, (0, 20, "out"))
    assert ken("heals", 4, notation="d8 + @dex", halved=True).healed == 3
    heal = ken("heals", amount=30)
    assert (heal.healed, heal.lost, ken.health) == (17, 13, (20, 20, "ok"))
    assert heal.texts == ["Ken regains 17 hp (of 30), and is at the maximum"]


def test_a_negative_roll_wounds_for_nothing(ken):
    ken("wounds", amount=5)
    assert (ken("wounds", 1, notation="d4 - 3").taken, ken.health[0]) == (0, 15)


@pytest.mark.parametrize("sources", [{}, {"amount": 1, "notation": "1"}, {"amount": 1, "total_of": 4}])
def test_a_wound_has_exactly_one_source(ken, sources):
    with refused("exactly one"):
        ken("wounds", **sources)


def test_a_track_change_stops_at_the_max_and_is_refused_below_the_min(gm):
    gm.play("track-changes", character="ken", track="HP", by=-20)
    assert "has 0 hp" in gm.refused("track-changes", character="ken", track="hp", by=-1)["detail"]
    rest = data(gm.play("track-changes", character="ken", track="hp", by=23))
    assert (rest["changed"], rest["lost"]) == (20, 3)


def test_conditions_come_and_go_whatever_their_case(ken):
    ken("condition-changes", add=["Prone", "Отравлен"])
    change = ken("condition-changes", add=["PRONE"], remove=["отравлен", "blind"])
    assert (change.added, change.removed, ken.conditions) == ((), ("Отравлен",), ("Prone",))


def test_a_skill_is_bought_once_from_a_track_that_can_pay(ken):
    ken("heals", track="luck", amount=3)
    with refused("has 3 luck, and this takes 4"):
        ken("skill-purchases", name="Stealth", price=4, track="luck")
    ken("skill-purchases", name="Stealth", price=3, track="luck")
    assert ([(each.name, each.price) for each in ken.skills], tracks(ken)["luck"]) == ([("Stealth", 3)], (0, 0, None))
    with refused("has Stealth already"):
        ken("skill-purchases", name="stealth", price=0, track="luck")


def test_a_sheet_change_adds_changes_and_removes(ken):
    ken("wounds", amount=5)
    ken("sheet-changes", tracks=[{"name": "HP", "max": 28}, {"name": "ki", "max": 2}], remove=["Luck", "dex"])
    assert (tracks(ken), ken.stats) == ({"hp": (0, 15, 28), "ki": (0, 2, 2)}, ())
    ken("sheet-changes", tracks=[{"name": "hp", "max": 10}, {"name": "ki", "max": None}])
    assert tracks(ken) == {"hp": (0, 10, 10), "ki": (0, 2, None)}
    with refused("both a stat and a track"):
        ken("sheet-changes", stats=[{"name": "KI", "value": 1}])
    with refused("no stat, track or skill 'dex'"):
        ken("sheet-changes", remove=["dex"])


@pytest.mark.parametrize(
    ("route", "fields"),
    [
        ("checks", {"notation": "1"}),
        ("wounds", {"amount": 1}),
        ("heals", {"amount": 1}),
        ("track-changes", {"track": "luck", "by": 1}),
        ("condition-changes", {"add": ["prone"]}),
        ("skill-purchases", {"name": "Stealth", "price": 0, "track": "luck"}),
        ("sheet-changes", {"remove": ["dex"]}),
    ],
)
def test_a_player_uses_every_route_on_their_own_character_only(gm, route, fields):
    ada = gm.invite()
    ada.create("ilse")
    assert ada.play(route, character="ilse", **fields)["events"][0]["character"] == "ilse"
    ada.refused(route, 403, character="ken", **fields)


def test_a_wound_follows_the_roll_whose_total_it_takes(gm):
    fireball = gm.post("/rolls", notation="2d6", faces=[4, 5])
    wound = gm.play("wounds", character="ken", total_of=fireball["action"], halved=True, cause=fireball["action"])
    assert gm.health("ken")["current"] == 16
    assert actions(gm.rewind("reroll", fireball, faces=[6, 6])["rejudged"]) == actions([fireball, wound])
    assert gm.health("ken")["current"] == 14
    assert data(gm.play("heals", character="ken", total_of=fireball["action"]))["amount"] == 12
    assert len(gm.rewind("void", fireball)["voided"]) == 3
    assert gm.refused("wounds", character="ken", total_of=fireball["action"])["code"] == "invalid_target"


def test_total_of_needs_a_roll_that_the_caller_sees_and_is_as_hidden(gm):
    ada = gm.invite()
    ada.create("ilse")
    trap = gm.post("/rolls", notation="d6", faces=[5], visibility="gm")["action"]
    ada.refused("wounds", 404, character="ilse", total_of=trap)
    assert "no total" in gm.refused("wounds", character="ilse", total_of=3)["detail"]
    gm.play("wounds", character="ilse", total_of=trap)
    assert [event["text"] for event in ada.events(after=trap - 1)] == ["Ilse is at 15 of 20 health (hurt)"]


def test_a_spend_falls_with_the_award_that_paid_for_it(gm):
    award, spend = (gm.play("track-changes", character="ken", track="luck", by=by) for by in (2, -1))
    assert actions(gm.rewind("void", award)["voided"]) == actions([award, spend])


def test_ids_keep_the_names_that_they_are_made_from(game):
    names = {"Иван": "ivan", "Гоблин 1": "goblin-1", "Łukasz": "lukasz", "Ivan": "ivan-2", "???": "character"}
    assert {name: game.play("characters", name=name)[0].character for name in names} == names
