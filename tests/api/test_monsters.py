"""What a secret character shows, copies, and preparing between sittings."""

import pytest

from tests.support.noise import without_noise
from tests.support.seats import AVERAGE, BUILDS, KEN, data, types


@pytest.fixture
def gm(table):
    gm = table("jit")
    gm.ada = gm.invite()
    gm.ada.create("ken", agility=0)
    return gm


def test_one_who_shows_nothing_is_on_no_list_and_answers_as_an_unknown_id(gm):
    def answers():
        ada, ken = gm.ada, {"character": "ken"}
        return [
            ada.get("/characters"),
            *(ada.request("GET", f"/characters/{path}").json() for path in ("lich", "lic", "lich/offers")),
            ada.request("PATCH", "/characters/lich", json={"name": "X"}).json(),
            ada.refused("/rolls", 404, notation="d6", character="lich"),
            ada.refused("attacks", 404, **ken, targets=["lich"]),
            ada.refused("/previews", 404, command=ken | {"type": "jit.test", "attribute": "life", "against": "lich"}),
        ]

    unknown = answers()
    creation = gm.create("lich", secret=True, shows="nothing")
    assert answers() == unknown
    gm.rewind("void", creation)
    assert answers() == unknown


def test_its_id_is_random_and_it_is_met_once(gm):
    [lich] = gm.play("characters", name="Lich", secret=True, shows="nothing", **AVERAGE)["characters"]
    path = f"/characters/{lich['id']}"
    assert (
        "lich" not in lich["id"]
        and "lich" not in gm.post("/character-copies", character=lich["id"])["characters"][0]["id"]
    )
    gm.patch(path, shows="name")
    assert gm.ada.get(path) == {"id": lich["id"], "name": "Lich"}
    assert "too late" in gm.request("PATCH", path, json={"shows": "nothing"}).json()["detail"]
    assert gm.refused("characters", 422, name="Imp", shows="nothing", **AVERAGE)["field"] == "shows"


def test_a_reveal_of_its_roll_makes_it_known(gm):
    gm.create("lich", secret=True, shows="nothing")
    gm.post("/reveals", target=gm.post("/rolls", notation="d6", character="lich")["action"])
    assert gm.ada.get("/characters/lich") == {"id": "lich", "name": "Lich"}


def test_a_goblin_shows_its_rolls_and_its_fall_but_not_its_sheet(gm):
    gm.create("gob", secret=True, shows="rolls", agility=0, life=2)
    after = gm.get()["head"]["seq"]
    gm.play("battles", characters=["ken", "gob"], faces=[1, 20])
    gm.play("attacks", character="gob", targets=["ken"], faces=[15])
    gm.play("damage-rolls", character="gob", faces=[3])
    wound = gm.play("wounds", character="gob", damage=9)
    seen = gm.ada.events(after=after)
    assert [event["text"] for event in seen[3:]] == [
        "Gob attacks Ken: 15 (d20) + 0 Dexterity = 15 against 12, a hit",
        "Gob rolls damage: 3 (d6) = 3",
        "Ken takes 3 damage: 3 HP lost",
        "Gob is dead",
    ]
    assert not [event for event in seen if event.get("character") == "gob" and "health" in event]
    assert [place["character"] for place in gm.ada.get()["table"]["battle"]["order"]] == ["gob", "ken"]
    assert gm.ada.get("/characters/gob") == {"id": "gob", "name": "Gob", "health_status": "dead"}
    gm.rewind("void", wound)
    assert gm.ada.events()[-1]["data"] == {"type": "character.health_changed", "health_status": "ok"}


def test_a_shown_roll_that_costs_health_tells_that_only_to_gms(table):
    gm = table("3d")
    ada = gm.invite()
    gm.create("gob", secret=True, shows="rolls")
    check = gm.play("checks", character="gob", stat="action", faces=[12])
    assert [event.get("health") for event in ada.events(after=check["action"] - 1)] == [None, None]
    assert [event["health"]["current"] for event in check["events"] if "health" in event] == [32]


def test_copies_are_numbered_and_keep_their_names_through_rewinds(gm):
    gm.create("gob", name="Goblin", secret=True, shows="rolls")
    gm.play("wounds", character="gob", damage=7)
    gm.play("tests", character="gob", attribute="life", difficulty=9)
    second, third = (gm.post("/character-copies", character=each) for each in ("gob", "goblin-2"))
    assert third["characters"] == [
        gm.get("/characters/gob")
        | {"id": "goblin-3", "name": "Goblin 3", "sheet": gm.sheet("gob") | {"open_roll": None}}
    ]
    fourth = gm.post("/character-copies", character="gob")
    gm.rewind("void", second)
    assert [each["name"] for each in gm.get()["characters"]] == ["Ken", "Goblin", "Goblin 4"]
    assert gm.status(fourth) == "standing"
    assert data(gm.post("/character-copies", character="ken", name="Double"))["owner"] == gm.ada.id


def test_reinforcements_take_their_place_in_the_order(gm):
    for each in ("a", "b"):
        gm.create(each)
    assert "no battle" in gm.refused("reinforcements", characters=["a"])["detail"]
    gm.play("battles", characters=["ken", "a"], faces=[6, 20])
    gm.play("reinforcements", characters=["b"], faces=[10])
    assert [place["character"] for place in gm.get()["table"]["battle"]["order"]] == ["a", "b", "ken"]
    assert "already" in gm.refused("reinforcements", characters=["a"])["detail"]


def test_in_play_leaves_out_the_retired_though_they_are_secret(gm):
    gm.create("gob", secret=True)
    gm.patch("/characters/gob", retired=True)
    assert [each["id"] for each in gm.ada.get("/characters", in_play=True)["items"]] == ["ken"]
    assert len(gm.ada.get("/characters")["items"]) == 2


def test_between_sittings_characters_are_made_corrected_and_improved_but_do_not_act(gm):
    gm.post("/close")
    gm.ada.create("bo")
    gm.post("/character-copies", character="bo")
    gm.play("corrections", character="ken", set={"strength": 6}, reason="A typo.")
    gm.play("skill-point-awards", character="ken", points=3)
    gm.ada.play("skill-purchases", character="ken", name="Axe", how="learn", effects={"damage": 1})
    assert gm.refused("wounds", character="ken", damage=1)["code"] == "session_closed"


@pytest.mark.parametrize(
    ("system", "build"), [("wtfm", KEN | {"force": 9}), ("wym", BUILDS["wym"] | {"arms": 3, "ability": "lab"})]
)
def test_only_a_players_build_must_be_legal(table, system, build):
    gm = table(system)
    gm.invite().refused("characters", name="Giant", **build)
    gm.play("characters", name="Giant", **build)


def test_the_exploding_arrow_plays_as_written(gm):
    effects = {"extra_die": 12, "damage": 3, "extra_targets": 2, "replaces_weapon": True}
    assert (
        data(gm.play("skill-purchases", character="ken", name="Arrow", how="learn", effects=effects, uses_per_day=1))[
            "cost"
        ]
        == 5
    )
    gm.play("attacks", character="ken", targets=["ken"], skills=["Arrow"], faces=[15])
    assert gm.play("damage-rolls", character="ken", faces=[7])["events"][0]["text"].endswith("7 (d12) + 3 Arrow = 10")


def test_luck_and_damage_that_name_their_roll_go_to_no_other(gm):
    gm.play("luck-awards", character="ken", points=9)
    first, second = (gm.ada.play("attacks", character="ken", targets=["ken"], faces=[15]) for _ in range(2))
    for route, more in (("luck-spends", {"bonus": 1}), ("damage-rolls", {})):
        assert gm.ada.refused(route, character="ken", of=first["action"], **more)["field"] == "of"
        gm.ada.play(route, character="ken", of=second["action"], **more)


def test_a_player_gets_an_event_for_what_they_spend_on_a_hidden_roll(table):
    gm = table("3d")
    ada = gm.invite()
    ada.create("vi")
    for _ in range(5):
        ada.play("checks", character="vi", stat="object", faces=[12])
    roll = gm.play("gm-rolls", visibility="gm")
    assert "hidden from you" in ada.refused("rerolls", character="vi", of=roll["action"] - 1)["detail"]
    forced = ada.play("rerolls", character="vi", of=roll["action"])
    assert (types(forced), data(forced)["spent"]) == (["character.health_changed"], "5 pressure")
    assert forced["events"][0]["text"] == "Vi spends 5 pressure on something hidden"


def test_a_blind_spend_tells_nobody_of_health_that_it_did_not_change(table):
    gm = table("jit")
    ada = gm.invite()
    ada.create("ken")
    gm.play("luck-awards", character="ken", points=2)
    ada.play("tests", character="ken", attribute="life", difficulty=12, faces=[11], visibility="gm")
    spent = ada.play("luck-spends", character="ken", bonus=1, visibility="gm")
    assert [each["text"] for each in spent["events"]] == ["Ken spends 1 luck on something hidden"]


# For each rulebook: a blind roll, and two faces that the manual lists no different effects for.
BLIND = {
    "wtfm": ("checks", {"skill": "will"}, [1], [6]),
    "jit": ("attacks", {"targets": ["ken"]}, [1], [20]),
    "wym": ("moves", {"stat": "feet"}, [1, 1], [6, 6]),
    "3d": ("checks", {"stat": "speech"}, [1], [11]),
    "generic": ("checks", {"notation": "d20", "against": 10}, [1], [20]),
}


@pytest.mark.parametrize("system", BUILDS)
def test_two_games_that_differ_only_in_hidden_faces_look_the_same_to_a_player(table, system):
    route, fields, *both = BLIND[system]

    def as_ada_sees_it(faces):
        gm = table(system)
        ada = gm.invite()
        ada.create("ken")
        blind = gm.on_behalf_of(ada).play(route, character="ken", faces=faces, visibility="gm", **fields)
        seen = [blind, ada.get(), ada.get("/characters/ken/offers")]
        commands = [offer["command"] | {"faces": typed} for offer in seen[-1]["items"] for typed in (None, *both)]
        seen += [ada.request("POST", "/previews", json={"command": command}).json() for command in commands]
        gm.post("/character-copies", character="ken")
        gm.rewind("reroll", blind, faces=[3] * len(faces))
        return without_noise(str([*seen, ada.get(), ada.events(), ada.get("/dice-stats")]))

    assert as_ada_sees_it(both[0]) == as_ada_sees_it(both[1])
