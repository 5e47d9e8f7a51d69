"""Previews tell the truth, and a ruling shows to whoever sees what it changed."""

import pytest

from tests.game.rewinds.rulings import edit, hp, ruled, wound
from tests.support.seats import actions
from tests.support.verifying import verified


@pytest.fixture
def brink(table):
    """Ken has two wounds, and has rolled a 1, a 4 and a 5. A second 1 would kill him."""
    gm = table("wtfm")
    gm.create("ken")
    gm.play("wounds", character="ken", count=2)
    _, gm.four, gm.five = (gm.play("checks", character="ken", skill="will", faces=[face]) for face in (1, 4, 5))
    return gm


def test_a_preview_with_faces_is_the_real_result(brink):
    seen = brink.preview("reroll", brink.four, faces=[1])
    assert (actions(seen["voided"]), seen["needs_plan"]) == (actions([brink.five]), True)
    assert seen["characters"][0]["after"]["health"]["status"] == "dead"
    done = brink.rewind("reroll", brink.four, faces=[1])
    assert (done["voided"], done["rejudged"]) == (seen["voided"], seen["rejudged"])


def test_a_voids_plan_still_confirms_a_reroll(brink):
    brink.rewind("reroll", brink.four, faces=[1], plan=brink.preview("void", brink.four)["plan"])
    assert brink.status(brink.five) == "void"


def test_at_stake_lists_what_the_extreme_faces_would_change(brink):
    assert actions(brink.preview("reroll", brink.four)["at_stake"]) == actions([brink.five])
    assert brink.preview("reroll", brink.four, faces=[1])["at_stake"] == []


def test_a_hidden_reroll_of_a_public_roll_hides_only_its_reason(gm):
    ada = gm.ada
    roll = ada.post("/rolls", notation="d1000000")
    hidden = {"faces": [1], "visibility": "gm", "reason": "Fudged.", "note": "Fudged."}
    assert gm.preview("reroll", roll, **hidden)["reason_audience"] == "gm"
    reply = gm.rewind("reroll", roll, **hidden)

    seen = ada.get(f"/events/{reply['action']}")
    assert (seen["actor"], seen["roll"]["source"], seen["data"]["reason_is_hidden"]) == (gm.id, "table", True)
    transcript = ada.request("GET", "/transcript").text
    assert "Mira rerolls action" in transcript and "table dice" in transcript
    assert {each["source"] for each in ada.get("/dice-stats")["items"]} == {"server", "table"}
    assert "somebody's word: 1." in verified(ada.archive())

    for seat in (ada, gm):
        views = (
            seat.archive().decode(),
            seat.request("GET", "/transcript").text,
            str(seat.get(f"/actions/{roll['action']}")),
        )
        assert ["Fudged" in view for view in views] == [seat is gm] * 3


def test_a_ruling_with_a_hidden_reason_still_tells_that_it_upheld_a_dispute(gm):
    roll = gm.ada.post("/rolls", notation="d6")
    dispute = gm.ada.post("/disputes", target=roll["action"], reason="Cocked.")
    gm.rewind("void", roll, visibility="gm", reason="Fudged.")
    [settled] = gm.ada.events(type="dispute.settled")
    assert settled["text"] == f"Mira upholds dispute {dispute['action']}" and b"Fudged" not in gm.ada.archive()


def test_a_sheet_that_a_hidden_ruling_changed_says_whose_it_was(gm):
    trap = gm.play("wounds", character="ken", notation="d6", faces=[2], visibility="gm")
    reply = gm.rewind("reroll", trap, faces=[6])
    [seen] = gm.ada.events(after=reply["action"] - 1)
    assert seen["text"] == "The sheet of Ken is revised (by a ruling of Mira, with table dice)"
    assert (seen["actor"], seen["data"]["dice"]) == (gm.id, "table")


def test_the_preview_says_who_will_read_the_reason(gm):
    rolls = [gm.ada.post("/rolls", notation="d6", visibility=each) for each in ("public", "private", "gm")]
    assert [gm.preview("void", each)["reason_audience"] for each in rolls] == ["public", gm.ada.id, "gm"]


def test_a_hidden_insertion_keeps_its_command_from_those_who_see_its_effects(gm):
    roll = gm.ada.play("checks", character="ken", notation="d20 + @hp")
    gm.rewind("insert", roll, command=wound(3, visibility="gm", note="Poisoned."), reason="Poisoned.")
    assert b"Poisoned" not in gm.ada.archive()
    assert all("by a ruling of Mira" in each["text"] for each in gm.ada.events(after=roll["action"]))
    assert (hp(gm.ada), gm.ada.status(roll)) == (17, "rejudged")


def test_a_wound_falls_when_the_total_of_a_cause_without_an_outcome_changes(gm):
    free = gm.post("/rolls", notation="d20", faces=[15])
    judged = gm.play("checks", character="ken", notation="d20", against=2, faces=[15])
    falls, _ = (gm.play("wounds", character="ken", amount=2, cause=each["action"]) for each in (free, judged))
    assert gm.rewind("amend", free, changes={"label": "Trap"})["voided"] == []
    assert gm.rewind("reroll", judged, faces=[3])["voided"] == []
    reroll = gm.rewind("reroll", free, faces=[3])
    assert actions(reroll["voided"]) == actions([falls])
    gm.rewind("restore", reroll)
    assert hp(gm) == 16


def test_a_characters_events_include_rolls_amended_to_them_and_rulings_on_theirs(gm):
    gm.create("bram")
    gm.create("ogre", secret=True)
    roll = gm.post("/rolls", notation="d6", character="ken")
    moved = gm.rewind("amend", roll, changes={"character": "bram"})
    for character in ("ken", "bram"):
        seqs = [event["seq"] for event in gm.ada.events(character=character, after=roll["action"] - 1)]
        assert seqs == [roll["action"], ruled(moved)["seq"], ruled(moved)["seq"] + 1]
    gm.post("/rewinds", **edit("amend", roll, changes={"character": "ogre"}), reason="r")
    assert roll["action"] in actions(gm.events(character="ogre"))
    assert roll["action"] not in actions(gm.ada.events(character="ogre"))
