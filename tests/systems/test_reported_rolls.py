"""Rolls that a tabletop made itself."""

import pytest

from tests.support.seats import BUILDS, data


def roll(formula, total, *dice, **more):
    return {"formula": formula, "total": total, "dice": [{"sides": s, "face": f} for s, f in dice]} | more


INITIATIVE = roll("1d20 + 0.08", 14.08, (20, 14))


@pytest.fixture
def gm(table):
    return table("generic")


def report(seat, fields):
    return seat.post("/reported-rolls", **fields)


def now(gm, action):
    """The action's data, after the latest rewind."""
    return gm.get(f"/actions/{action}")["current"]["events"][0]["data"]


@pytest.mark.parametrize("system", BUILDS)
def test_every_system_logs_one_with_table_dice(table, system):
    gm = table(system)
    gm.create("ken")
    [event] = report(gm, roll("1d20 + 2", 16, (20, 14), character="ken", label="Stealth"))["events"]
    assert event["text"] == "Ken rolls for Stealth: 1d20 (14) + 2 = 16"
    assert event["roll"] == {"source": "table", "dice": [{"sides": 20, "face": 14}]}


@pytest.mark.parametrize(
    ("fields", "checked"),
    [
        (roll("1d8 + 1d6", 9, (6, 2), (8, 7)), "agrees"),
        (roll("2dF", 1, (3, 3), (3, 2)), "agrees"),
        (roll("2 + 3", 5), "agrees"),
        (roll("1d6r1", 1, (6, 1), (6, 1), dialect="foundry"), "agrees"),
        (roll("1d6 / 3", 2 / 3, (6, 2)), "agrees"),
        (roll("1d20 + 2", 17, (20, 14)), "differs"),
        (roll("1d20 + 0.08", 14.5, (20, 14)), "differs"),
        (roll("2d6", 4, (6, 4)), "differs"),
        (roll("1d6", 4, (6, 4), (6, 1)), "differs"),
        (roll("1d6r1", 1, (6, 1), (6, 1)), "unread"),
        (roll("1d20 + @abilities.dex.mod", 17, (20, 14)), "unread"),
        (roll("", 0), "unread"),
        (roll("(" * 10_000, -3), "unread"),
    ],
)
def test_it_is_held_against_our_own_reading_and_never_refused_for_its_formula(gm, fields, checked):
    [event] = report(gm, fields)["events"]
    assert (event["data"]["checked"], "differs" in event["text"]) == (checked, checked == "differs")


def test_it_needs_the_right_to_table_dice_even_with_no_dice(table):
    ada = table("wtfm", table_dice="gm").invite()
    assert ada.refused("/reported-rolls", 403, **roll("5", 5))["code"] == "forbidden"


@pytest.mark.parametrize(
    "fields",
    [roll("d6", 7, (6, 7)), roll("d6", 1, (6, 1), faces=[1]), roll("d6", 1e300), roll("d6", 1, exact="2.5")],
)
def test_what_no_tabletop_could_have_rolled_is_refused(gm, fields):
    assert gm.refused("/reported-rolls", 422, **fields)["code"] == "invalid_request"


@pytest.mark.parametrize(
    ("sent", "total", "exact"), [(14.08, 14, "14.08"), (-0.5, -1, "-0.5"), (1e-7, 0, "0.0000001"), (14.0, 14, None)]
)
def test_a_fraction_is_stored_as_a_whole_number_and_text(gm, sent, total, exact):
    [event] = report(gm, roll("?", sent))["events"]
    for stored in (event["data"], event["command"]):
        assert (repr(stored["total"]), stored.get("exact")) == (repr(total), exact)


def test_an_amendment_takes_a_fraction_and_takes_it_away_again(gm):
    first = report(gm, roll("1d20 + 0.08", 14, (20, 14)))
    gm.rewind("amend", first, changes={"total": 14.08})
    assert now(gm, first["action"])["exact"] == "14.08"
    gm.rewind("amend", first, changes={"total": 15.0, "formula": "1d20 + 1"})
    assert now(gm, first["action"]).items() >= {"total": 15, "checked": "agrees"}.items()
    gm.rewind("amend", first, changes={"total": 14.08})
    gm.rewind("amend", first, changes={"total": 14, "formula": "1d20"})
    assert "exact" not in now(gm, first["action"])


def test_insertions_and_edits_take_fractions(gm):
    first, command = report(gm, roll("?", 1)), {"type": "dice.report"} | INITIATIVE
    assert data(gm.rewind("insert", first, command=command))["exact"] == "14.08"
    edits = [{"mode": "insert", "command": command}, {"mode": "amend", "changes": {"total": 1.5}}]
    ruling = {"mode": "several", "edits": [each | {"target": first["action"]} for each in edits], "reason": "Ties."}
    reply = gm.post("/rewinds", **ruling, external_id="once")
    assert (data(reply)["exact"], now(gm, first["action"])["exact"]) == ("14.08", "1.5")
    assert gm.post("/rewinds", **ruling, external_id="once") == reply


def test_a_readable_one_can_be_rerolled_and_an_unread_one_cannot(gm):
    readable, unread = report(gm, INITIATIVE), report(gm, roll("1d20 + @init", 14, (20, 14)))
    gm.rewind("reroll", readable, faces=[3])
    assert now(gm, readable["action"])["exact"] == "3.08"
    drawn = gm.rewind("reroll", readable)["events"][0]["roll"]
    assert (drawn["source"], now(gm, readable["action"])["total"]) == ("server", drawn["dice"][0]["face"])
    assert "can't read" in gm.refused("/rewinds", mode="reroll", target=unread["action"], reason="Cocked.")["detail"]


def test_a_wound_takes_the_reported_total_even_where_ours_differs(gm):
    gm.create("ken")
    gm.play("wounds", character="ken", total_of=report(gm, roll("1d6", 9, (6, 4)))["action"])
    assert gm.health("ken")["current"] == 11


def test_a_reroll_to_a_total_that_could_not_be_reported_is_refused(gm):
    largest = report(gm, roll(f"d6 * {10**15}", 10**15, (6, 1)))["action"]
    assert "from 0" in gm.refused("/rewinds", mode="reroll", target=largest, faces=[2], reason="Cocked.")["detail"]


def test_a_reroll_of_dnd5es_advantage_keeps_one_of_two_dice(gm):
    advantage = report(gm, roll("2d20adv + 5", 22, (20, 4), (20, 17), dialect="foundry"))
    gm.rewind("reroll", advantage, faces=[9, 3])
    assert (now(gm, advantage["action"])["total"], now(gm, advantage["action"])["checked"]) == (14, "agrees")
