"""A game that is unlike the shipped ones plays with no code of its own."""

from tests.moves.playing import move, tracks
from tests.support.seats import actions, data
from tests.support.servers import ROOT


def test_ironsworn_plays_and_is_ruled_on(table):
    gm = table("generic", options={"game": (ROOT / "examples/games/ironsworn.toml").read_text()})
    gm.create("kira", stats=[{"name": "iron", "value": 3}], tracks=[{"name": "momentum", "current": 8}])
    gm.create("wolf", stats=[{"name": "rank", "value": 2}], tracks=[])

    capped = move(gm, "kira", "action roll", inputs={"stat": "iron", "adds": 3}, faces=[6, 10, 10])
    assert (data(capped)["total"], data(capped)["outcome"]) == (10, "miss with a match")
    assert "it is missing" in gm.refused("moves", 422, character="kira", move="action roll")["detail"]

    strike = move(gm, "kira", "strike", "wolf", faces=[1, 5, 7])
    burn = move(gm, "kira", "burn on strike")
    assert (data(strike)["outcome"], data(burn)["outcome"]) == ("miss", "strong hit")
    assert (tracks(gm, "kira")["momentum"], tracks(gm, "wolf")["progress"]) == (2, 24)

    ruling = gm.rewind("amend", strike, changes={"inputs": {"adds": 4}})
    assert actions(ruling["voided"]) == actions([burn])
    assert (tracks(gm, "kira")["momentum"], tracks(gm, "wolf")["progress"]) == (8, 24)
