"""What a ruling does about later options, named actions, disputes and ids."""

import pytest

from tests.game.rewinds.rulings import edit, hp, rule, several
from tests.support.seats import actions, data
from tests.support.verifying import verified


def test_luck_that_a_ruling_brings_back_meets_a_cap_that_was_lowered_later(table):
    gm = table("jit")
    gm.create("ken")
    award = gm.play("luck-awards", character="ken", points=2)
    gm.patch("", options={"luck_cap": 3})
    ruling = gm.rewind("amend", award, changes={"points": 9})
    assert gm.sheet("ken")["luck"] == 3
    gm.rewind("restore", ruling)
    assert gm.sheet("ken")["luck"] == 2


def test_wounds_that_a_ruling_brings_back_meet_a_limit_that_was_lowered_later(table):
    gm = table("wtfm")
    gm.create("ken")
    roll = gm.post("/rolls", notation="d6")
    gm.patch("", options={"wounds_to_die": 1})
    gm.rewind("insert", roll, command={"type": "wtfm.wound", "character": "ken", "count": 2})
    assert gm.health("ken") == {"current": 0, "max": 1, "status": "dead"}


def test_the_dead_stay_dead_when_wounds_to_die_rises_and_it_can_be_changed_back(table):
    gm = table("wtfm")
    gm.create("ken")
    wound = gm.play("wounds", character="ken", count=3)
    for most in (5, 3):
        gm.patch("", options={"wounds_to_die": most})
        assert gm.health("ken") == {"current": 0, "max": most, "status": "dead"}
    gm.rewind("void", wound)
    assert gm.health("ken") == {"current": 3, "max": 3, "status": "ok"}


def test_an_action_that_an_edit_names_does_not_fall_with_its_cause(gm):
    first = gm.post("/rolls", notation="d6")
    save = gm.play("checks", character="ken", notation="d20", against=15, faces=[14])
    wound = gm.play("wounds", character="ken", amount=8, cause=save["action"])
    edits = edit("amend", save, changes={"against": 14}), edit("amend", wound, changes={"amount": 4})
    ruling = rule(gm, several(*edits))
    assert (ruling["voided"], hp(gm)) == ([], 16)

    assert actions(gm.rewind("void", first)["voided"]) == actions([first])
    assert "differ on 0 actions" in verified(gm.archive(), "--rules")
    gm.rewind("restore", ruling)
    assert hp(gm) == 12
    assert actions(gm.rewind("amend", save, changes={"against": 14})["voided"]) == actions([wound])


def test_several_refuses_a_target_that_none_of_its_edits_is_about(gm):
    first, second = (gm.post("/rolls", notation="d6") for _ in range(2))
    body = several(edit("void", second)) | {"target": first["action"], "reason": "r"}
    assert gm.refused("/rewinds", 422, **body)["field"] == "target"


@pytest.mark.parametrize(
    "command",
    [
        {"type": "dice.roll", "notation": "d6"},
        {"type": "dice.report", "formula": "d6", "dice": [{"sides": 6, "face": 2}], "total": 2},
    ],
)
def test_a_gm_inserts_a_roll_at_a_place_before_they_joined(gm, command):
    roll = gm.post("/rolls", notation="d6")
    assert gm.invite("Noor", "gm").rewind("insert", roll, command=command)["events"][0]["text"].startswith("Noor ")


def test_a_ruling_settles_the_disputes_on_what_it_changes_and_those_that_it_names(gm):
    award = gm.play("track-changes", character="ken", track="luck", by=2)
    check, other, third = (gm.play("checks", character="ken", notation=f"d20 + {n}") for n in ("@luck", 1, 2))
    changed, named, left = (
        gm.ada.post("/disputes", target=each["action"], reason="r") for each in (check, other, third)
    )
    fields = {"changes": {"by": 3}, "disputes": [named["action"]]}
    assert gm.preview("amend", award, **fields)["disputes"] == actions([changed, named])
    ruling = gm.rewind("amend", award, **fields)
    settled = [(each["status"], each["settled_by"]) for each in gm.ada.get("/disputes")["items"]]
    assert settled == [("rewound", ruling["action"])] * 2 + [("open", None)]

    again = {"mode": "void", "target": award["action"], "reason": "r", "disputes": actions([left, named])}
    assert gm.refused("/rewinds", **again)["field"] == "disputes"


def test_a_voided_creation_gives_up_its_external_id(gm):
    first = gm.create("ogre", external_id="actor:1")
    ruling = gm.rewind("void", first)
    second = gm.create("troll", external_id="actor:1")
    assert data(second)["name"] == "Troll" and gm.create("troll", external_id="actor:1")["action"] == second["action"]
    assert gm.refused("/rewinds", mode="restore", target=ruling["action"], reason="r")["code"] == "external_id_taken"

    gm.rewind("void", second)
    gm.rewind("restore", ruling)
    assert gm.create("ogre", external_id="actor:1")["action"] == first["action"]


def test_a_free_roll_reads_its_characters_sheet_and_follows_it(gm, table):
    award = gm.play("track-changes", character="ken", track="luck", by=2)
    roll = gm.ada.post("/rolls", character="ken", notation="d20 + @DEX + @luck", faces=[10])
    assert data(roll)["total"] == 15
    assert gm.rewind("void", award)["rejudged"][0]["after"].endswith("= 13")
    gm.refused("/rolls", 422, notation="d20 + @dex")

    wtfm = table("wtfm")
    wtfm.create("ken")
    assert data(wtfm.post("/rolls", character="ken", notation="d6 + @will", faces=[3]))["total"] == 5
