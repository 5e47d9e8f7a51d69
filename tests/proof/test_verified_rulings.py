"""Rulings of every kind, under `rollbook verify`."""

import pytest

from tests.game.rewinds.rulings import DOOMED, edit, free_roll, inserted, rule, several, wound
from tests.proof.second_opinion import Archive, faces_of
from tests.support.seats import OPERATOR, Seat, answer, open_session
from tests.support.servers import Server
from tests.support.verifying import verified

pytestmark = pytest.mark.long


@pytest.fixture(scope="module")
def gm(server):
    """After rulings that drew dice in each way that there is."""
    gm = open_session(server, "generic")
    gm.ada = gm.invite()
    gm.ada.create("ken")
    first, second = (gm.ada.post("/rolls", notation=notation) for notation in ("d1000", "2d999"))
    gm.trap = inserted(gm.rewind("insert", first, command=wound(notation="3d4"), entropy="é", visibility="gm"))
    gm.rewind("amend", first, changes={"notation": "2d1000kh1"}, new_dice=True)
    late, early = (edit("insert", each, command=free_roll("d1000")) for each in (second, first))
    rule(gm, several(edit("reroll", second), late, edit("reroll", first), early))
    gm.rewind("insert", first, command=free_roll(DOOMED))
    gm.rewind("amend", second, changes={"notation": DOOMED}, new_dice=True)
    gm.rewind("reroll", gm.post("/reported-rolls", formula="d20 + 0.5", dice=[{"sides": 20, "face": 1}], total=1.5))
    gm.patch("", options={"health": "luck"})
    return gm


def test_every_die_that_a_ruling_draws_is_checked(gm):
    drawn = [each for each in Archive(gm.archive()).events if each.get("roll", {}).get("source") == "server"]
    assert [faces_of(each) for each in drawn] == [[die["face"] for die in each["roll"]["dice"]] for each in drawn]
    assert [len(each["roll"]["dice"]) for each in drawn] == [1, 2, 3, 1, 1, 1, 4, 1, 1, 1]
    assert "Server dice: 16." in verified(gm.archive())
    # The one die of the insertion that was refused is for GMs only.
    assert "Server dice: 15." in verified(gm.ada.archive())


def test_such_a_game_agrees_with_the_rules_and_goes_on_after_an_import(gm, database):
    with Server(database_url=database) as other:
        moved = Seat.opened(other, answer(other.http.post("/v1/archives", content=gm.archive(), headers=OPERATOR), 201))
        assert moved.events()[: len(gm.events())] == gm.events()
        moved.rewind("void", gm.trap)
        assert moved.sheet("ken")["tracks"][0]["current"] == 20
        assert verified(moved.archive(), "--rules")
        assert other.run("rebuild", "--check").returncode == 0


def test_hidden_rulings_agree_with_the_rules(table):
    gm = table("jit")
    ada = gm.invite()
    ada.create("ilse")
    gm.create("ogre", secret=True)
    award = gm.play("luck-awards", character="ilse", points=3)
    attack = ada.play("attacks", character="ilse", targets=["ogre"], faces=[10])
    ada.play("luck-spends", character="ilse", bonus=2)
    ada.play("damage-rolls", character="ilse")
    free, hidden = ada.post("/rolls", notation="4d6"), gm.post("/rolls", notation="d20", visibility="gm")
    for visibility, modifier in (("public", 1), ("gm", 2), ("private", 3)):
        gm.rewind("restore", gm.rewind("void", award, visibility=visibility), visibility=visibility)
        gm.rewind("amend", attack, changes={"modifier": modifier}, visibility=visibility)
        gm.rewind("reroll", free, visibility=visibility)
        gm.rewind("reroll", hidden, visibility=visibility)
    gm.rewind("reroll", attack, faces=[1], visibility="gm")
    gm.post("/reveals", target=hidden["action"])
    gm.rewind("back", free, visibility="gm")
    assert "differ on 0 actions" in verified(gm.archive(), "--rules")
    assert verified(ada.archive())


def test_a_reroll_that_needs_no_dice_any_more_agrees_with_the_rules(table):
    gm = table("generic")
    gm.create("ken")
    award = gm.play("track-changes", character="ken", track="luck", by=2)
    pool = gm.play("checks", character="ken", notation="(@luck)d6")
    rule(gm, several(edit("void", award), edit("reroll", pool)))
    gm.rewind("reroll", gm.post("/reported-rolls", formula="3", dice=[{"sides": 6, "face": 1}], total=3))
    assert "differ on 0 actions" in verified(gm.archive(), "--rules")
