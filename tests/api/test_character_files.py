"""A character moves to a sequel."""

import json

import pytest

from tests.support.seats import BUILDS, answer, data
from tests.support.verifying import verified

PLAYED = {
    "wtfm": [("wounds", {}), ("checks", {"skill": "will", "faces": [1]})],
    "jit": [
        ("skill-purchases", {"name": "Mail", "how": "declare", "effects": {"armour": 1}}),
        ("wounds", {"damage": 9}),
        ("tests", {"attribute": "life", "difficulty": 10}),
    ],
    "wym": [("wounds", {"segments": 2}), ("moves", {"stat": "feet"})],
    "3d": [("checks", {"stat": "speech", "faces": [12]})],
    "generic": [("wounds", {"amount": 3}), ("condition-changes", {"add": ["prone"]})],
}
SWORD = {"name": "Sword", "move": "attack", "inputs": {"damage": "1d8"}}


def exported(table, system, **build):
    gm = table(system)
    gm.create("ken", **build)
    return gm.get("/characters/ken/export")


@pytest.mark.parametrize("system", BUILDS)
def test_a_played_character_arrives_whole_but_for_their_open_roll(table, system):
    gm, sequel = table(system), table(system)
    ada, heir = gm.invite(), sequel.invite()
    ada.create("ken")
    for route, fields in PLAYED[system]:
        gm.play(route, character="ken", **fields)
    download = ada.request("GET", "/characters/ken/export")
    assert download.headers["content-disposition"] == 'attachment; filename="ken.character.json"'

    made = sequel.post("/character-imports", **download.json(), owner=heir.id)

    assert sequel.sheet("ken") | {"open_roll": None} == gm.sheet("ken") | {"open_roll": None}
    assert not sequel.sheet("ken").get("open_roll") and data(made)["owner"] == heir.id
    event, head = heir.events()[-1], gm.get()["head"]
    assert (event["command"]["source"]["session"], event["command"]["source"]["head"]) == (gm.session, head)
    assert f"from The Sunken Keep, as of its event {head['seq']} (session {gm.session}" in event["text"]
    sequel.play(PLAYED[system][-1][0], character="ken", **PLAYED[system][-1][1])
    sequel.rewind("restore", sequel.rewind("void", made))
    assert sequel.rewind("amend", made, changes={"name": "Kenneth"})["characters"][0]["name"] == "Kenneth"
    assert verified(sequel.archive(), "--rules")


def test_an_export_holds_no_secret_and_a_secret_character_stays_one(table):
    gm, sequel = table(), table()
    ada = gm.invite()
    ada.create("ken")
    before = ada.get("/characters/ken/export")["sheet"]
    gm.play("checks", character="ken", skill="will", faces=[1], visibility="gm")
    assert ada.get("/characters/ken/export")["sheet"] == gm.get("/characters/ken/export")["sheet"] == before

    gm.create("ogre", secret=True, owner=ada.id)
    gm.create("lich", secret=True, shows="nothing")
    assert [ada.request("GET", f"/characters/{each}/export").status_code for each in ("ogre", "lich")] == [403, 404]
    opened = gm.patch("/characters/ogre", secret=False)["action"]
    assert ada.request("GET", "/characters/ogre/export", params={"at": opened - 1}).status_code == 403

    sam = sequel.invite("Sam")
    sequel.post("/character-imports", **gm.get("/characters/lich/export"))
    assert sam.get()["characters"] == [] and "lich" not in json.dumps(sam.events()).lower()


def test_the_dead_come_as_they_were_before(table):
    gm, sequel = table(), table()
    made = gm.create("ken")
    gm.play("wounds", character="ken", count=3)
    assert "would be dead" in sequel.refused("/character-imports", **gm.get("/characters/ken/export"))["detail"]
    sequel.post("/character-imports", **gm.get("/characters/ken/export", at=made["action"]))


@pytest.mark.parametrize(
    ("system", "change", "status", "named"),
    [
        ("wtfm", {"will": 10**6}, 422, "`sheet.will` must be a whole number from -1,000 to 1,000"),
        ("wtfm", {"will": 1.5}, 422, "`sheet.will`"),
        ("wtfm", {"wonds": 1}, 422, "`sheet.wonds` is unknown"),
        ("wtfm", {"system": "jit"}, 409, "plays 'jit'"),
        ("jit", {"hp": 11}, 409, "at most 10 hp"),
        ("jit", {"luck": 21}, 409, "at most 20 luck"),
        ("jit", {"karma": 2**60}, 422, "`sheet.karma`"),
        ("wym", {"filled": 7}, 409, "more segments"),
        ("3d", {"stats": {"magic": 3}}, 422, "no stat 'magic'"),
        ("generic", {"tracks": [{"name": "hp", "current": 9, "min": 0, "max": 5}]}, 422, "must lie from"),
        ("generic", {"conditions": ["prone", "Prone"]}, 422, "named twice"),
        ("generic", {"conditions": [" "]}, 422, "`sheet.conditions[0]`"),
        ("generic", {"moves": [SWORD]}, 409, "has no game"),
    ],
)
def test_an_import_is_checked_as_a_correction_is(table, system, change, status, named):
    file = exported(table, system)
    file["sheet"] |= change
    assert named in table(system).refused("/character-imports", status, **file)["detail"]


def test_what_follows_from_a_sheet_is_worked_out_anew_and_a_forged_roll_is_dropped(table):
    file, sequel = exported(table, "jit"), table("jit")
    roll = {"action": 1, "audience": "public", "kind": "chance", "face": 20, "luck": 0, "total": 20, "difficulty": 1}
    forged = {"armour": 50, "karma": 50, "open_roll": roll | {"outcome": "success"}}
    assert data(sequel.post("/character-imports", **file | {"sheet": file["sheet"] | forged}))["sheet"] == file["sheet"]


def test_a_character_gets_what_the_sequel_gives_everybody(table):
    sequel = table("3d", options={"extra_stats": ["magic"]})
    assert data(sequel.post("/character-imports", **exported(table, "3d")))["sheet"]["stats"]["magic"] == 11

    sequel = table("generic", options={"game": "5e", "tracks": [{"name": "HP", "max": 3}, {"name": "xp"}]})
    sheet = data(sequel.post("/character-imports", **exported(table, "generic")))["sheet"]
    tracks = {each["name"]: each["current"] for each in sheet["tracks"]}
    assert (tracks["hp"], tracks["xp"], "HP" in tracks) == (20, 0, False)
    assert {"name": "dex", "value": 3} in sheet["stats"] and "ac" in {each["name"] for each in sheet["stats"]}


def test_saved_moves_need_a_game_that_has_them(table):
    gm, same, other = (table("generic", options={"game": game}) for game in ("5e", "5e", "2d6"))
    gm.create("ken", moves=[SWORD])
    file = gm.get("/characters/ken/export")
    assert "'Sword' can't be saved" in other.refused("/character-imports", 422, **file)["detail"]

    answer(same.request("POST", "/character-imports", content=b"\xef\xbb\xbf" + json.dumps(file).encode()), 201)
    assert same.sheet("ken") == gm.sheet("ken")
    same.create("orc")
    same.play("moves", character="ken", move="Sword", targets=["orc"])
