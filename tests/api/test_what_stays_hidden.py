"""Ways in which a ruling, a refusal or an opening could tell a player of something hidden."""

import pytest

from tests.support.seats import actions, answer, data, types
from tests.support.verifying import verified

BOW = {"name": "Bow", "how": "declare", "effects": {"chance_bonus": 1}}


@pytest.fixture
def game(table):
    """Opens a session in which Ada plays Ken."""

    def game(system, **fields):
        gm = table(system, **fields)
        gm.ada = gm.invite()
        gm.ada.create("ken")
        return gm

    return game


def test_an_action_inserted_before_a_character_became_secret_is_hidden(game):
    gm = game("wtfm")
    gm.create("ogre")
    roll = gm.post("/rolls", notation="d6")
    head = gm.patch("/characters/ogre", secret=True)["action"]
    wound = gm.rewind("insert", roll, command={"type": "wtfm.wound", "character": "ogre"})
    gm.rewind("insert", roll, command={"type": "character.copy", "character": "ogre", "id": "twin"})
    assert gm.ada.events(after=head) == []
    assert gm.ada.get("/characters/twin") == {"id": "twin", "name": "Ogre 2"}

    head = gm.patch("/characters/ogre", secret=False)["action"]
    gm.rewind("void", {"action": wound["inserted"][0]})
    assert "takes 1 wound" not in str(gm.ada.events(after=head))


def test_opening_a_character_shows_their_present_and_not_their_hidden_past(game):
    gm = game("generic")
    stats = [{"name": "dex", "value": 613}]
    made = gm.create(
        "x", name="Grendel", secret=True, shows="nothing", stats=stats, tracks=[{"name": "hp", "max": 459}]
    )
    gm.patch("/characters/x", name="Mother")
    change = gm.play(
        "sheet-changes", character="x", stats=[{"name": "dex", "value": 2}], tracks=[{"name": "hp", "max": 7}]
    )
    gm.rewind("amend", change, changes={"stats": [{"name": "dex", "value": 1}]})
    gm.post("/sittings")
    opened = gm.patch("/characters/x", name="Stranger", secret=False)["action"]

    reads = [gm.ada.get("", at=seq) for seq in range(1, opened + 1)]
    reads += [gm.ada.get(path) for path in ("/characters/x/ledger", "/sittings", "/rulings", f"/actions/{opened}")]
    for mark in ("Grendel", "Mother", ": 613", ": 459"):
        assert mark not in str([reads, gm.ada.events()])
    assert gm.ada.request("GET", "/characters/x", params={"at": made["action"]}).status_code == 404
    assert gm.ada.sheet("x", at=opened) == gm.sheet("x")
    [start] = gm.ada.get("/characters/x/ledger", field="dex")["items"]
    assert (start["action"], start["before"], start["after"]) == (opened, None, 1)
    assert [each["after"] for each in gm.get("/characters/x/ledger", field="dex")["items"]] == [613, 2, 1]


def test_a_secret_copy_stays_secret_whomever_it_is_amended_to_copy(game):
    gm = game("wtfm")
    gm.create("ogre", secret=True)
    gm.create("bram")
    copy, twin = (gm.post("/character-copies", character=model, id=f"{model}-2") for model in ("ogre", "ken"))
    gm.rewind("amend", copy, changes={"character": "ken"})
    assert "sheet" not in gm.ada.get("/characters/ogre-2") and gm.get("/characters/ogre-2")["secret"]

    gm.patch("/characters/bram", secret=True)
    ruling = gm.rewind("amend", twin, changes={"character": "bram"})
    assert "sheet" not in gm.ada.get("/characters/ken-2")
    gm.rewind("restore", ruling)
    assert gm.ada.sheet("ken-2") == gm.sheet("ken")


@pytest.mark.parametrize("faces", [[], [4, 5]])
def test_a_player_can_not_ask_which_skills_a_secret_monster_has(game, faces):
    gm = game("jit")
    gm.create("ogre", secret=True)
    contest = {"character": "ken", "attribute": "life", "against": "ogre", "against_skills": ["Bow"], "faces": faces}
    without = gm.ada.refused("tests", 403, **contest)
    gm.play("skill-purchases", character="ogre", **BOW)
    assert gm.ada.refused("tests", 403, **contest) == without


@pytest.mark.parametrize("damage", [16, 99])
def test_a_player_is_not_refused_because_a_secret_monster_is_down(game, damage):
    gm = game("jit")
    gm.create("ogre", secret=True)
    gm.play("wounds", character="ogre", damage=damage)
    assert types(gm.ada.play("attacks", character="ken", targets=["ogre"], faces=[9])) == ["jit.attack_rolled"]
    assert gm.ada.play("tests", character="ken", attribute="life", against="ogre", faces=[2, 3])["events"]
    gm.refused("tests", character="ken", attribute="life", against="ogre")


def test_damage_after_a_blind_attack_answers_the_same_for_a_hit_and_a_miss(game):
    answers = []
    for face in (2, 15):
        gm = game("jit")
        gm.create("ogre", secret=True, agility=0)
        attack = gm.ada.play("attacks", character="ken", targets=["ogre"], faces=[face], visibility="gm")
        first = gm.ada.play("damage-rolls", character="ken", faces=[4])
        answers.append((first["events"], first["characters"], gm.ada.refused("damage-rolls", character="ken")))
        assert gm.health("ogre")["current"] == (6 if face == 15 else 10)
        gm.rewind("amend", attack, changes={"modifier": 10})
        assert gm.health("ogre")["current"] == 6
    assert answers[0] == answers[1]


def test_what_the_rules_refuse_for_a_hidden_reason_is_logged_for_the_gm(game):
    gm = game("jit")
    gm.ada.play("tests", character="ken", attribute="life", difficulty=9, visibility="gm")
    attempt = gm.ada.play("damage-rolls", character="ken")
    assert (attempt["events"], attempt["characters"]) == ([], [])
    assert "has no open attack" in gm.get(f"/events/{attempt['action']}")["data"]["why"]

    gm.ada.post("/rolls", notation="d6", cause=attempt["action"])
    assert len(gm.rewind("back", gm.events(type="jit.test_rolled")[0])["voided"]) == 2
    assert "differ on 0 actions" in verified(gm.archive(), "--rules")


def test_a_blind_roller_is_not_told_that_their_roll_was_voided(game):
    gm = game("wtfm")
    blind = gm.ada.post("/rolls", notation="d20", visibility="gm")
    gm.rewind("void", blind)
    assert types(gm.ada.post("/disputes", target=blind["action"], reason="Cocked.")) == ["dispute.opened"]


def test_the_preview_of_a_reveal_holds_all_that_the_reveal_opens(game):
    gm = game("jit")
    gm.create("x", name="Grendel", secret=True, shows="nothing")
    attack = gm.play("attacks", character="ken", targets=["x"], faces=[15], note="whisper", meta={"k": "rustle"})
    gm.play("damage-rolls", character="ken", faces=[3], note="murmur")
    gm.rewind("amend", attack, changes={"modifier": 1}, reason="mutter")
    seen = {event["seq"] for event in gm.ada.events()}

    preview = answer(gm.request("POST", "/reveals/preview", json={"target": attack["action"]}), 200)
    reveal = gm.post("/reveals", target=attack["action"])
    opened = [event for event in gm.ada.events(before=reveal["action"]) if event["seq"] not in seen]
    assert [{name: event[name] for name in each} for event, each in zip(opened, preview["events"], strict=True)] == (
        preview["events"]
    )
    assert all(mark in str(preview["events"]) for mark in ("whisper", "rustle", "murmur", "mutter", "Grendel"))
    assert preview["announcements"] == [event["text"] for event in reveal["events"]]
    assert preview["characters"] == ["x"] and gm.ada.get("/characters/x") == {"id": "x", "name": "Grendel"}
    assert "jit.wounded" not in str(opened)


def test_amending_a_hidden_action_into_the_open_does_not_open_its_note(game):
    gm = game("wtfm")
    gm.create("ogre", secret=True)
    wound = gm.play("wounds", character="ogre", note="whisper")
    gm.rewind("amend", wound, changes={"character": "ken"})
    gm.rewind("void", wound)
    assert b"whisper" not in gm.ada.archive() and b"Ken takes 1 wound" in gm.ada.archive()


def test_a_correction_does_not_tell_a_hidden_die(game):
    logs = []
    for face in (1, 4):
        gm = game("wtfm")
        head = gm.play("checks", character="ken", skill="will", faces=[face], visibility="gm")["action"]
        correction = gm.play("corrections", character="ken", set={"rolled_one": False, "will": 3}, reason="A slip.")
        assert data(correction)["before"]["rolled_one"] is (face == 1)
        logs.append([event["text"] for event in gm.ada.events(after=head)])
    assert logs == [["Something hidden changes the sheet of Ken: will from 2 to 3"]] * 2


def test_a_ruling_that_changes_only_the_hidden_part_of_an_action_does_not_show(game):
    gm = game("jit")
    ogre = gm.create("ogre", secret=True)
    gm.ada.play("attacks", character="ken", targets=["ogre"], faces=[15])
    damage = gm.ada.play("damage-rolls", character="ken", faces=[4])
    dispute = gm.ada.post("/disputes", target=damage["action"], reason="It felt like more.")
    ruling = gm.rewind("amend", ogre, changes={"agility": 1})
    assert damage["action"] in actions(ruling["rejudged"]) and gm.status(damage) == "rejudged"
    assert gm.ada.events(after=dispute["action"]) == gm.ada.events(status="rejudged") == []
    assert gm.ada.status(damage) == gm.ada.get(f"/actions/{damage['action']}")["status"] == "standing"
    assert b"rejudged" not in gm.ada.archive()
    assert verified(gm.ada.archive())


@pytest.mark.parametrize(
    ("system", "route", "fields", "words"),
    [
        ("jit", "wounds", {"damage": 3}, "dodge from 5 to 2"),
        ("wtfm", "armour-changes", {"armour": "broken"}, "armour from none to broken"),
        ("generic", "condition-changes", {"add": ["prone"]}, "conditions from none to (prone)"),
    ],
)
def test_a_hidden_change_that_costs_no_health_has_a_line_that_can_be_disputed(game, system, route, fields, words):
    gm = game(system)
    hidden = gm.play(route, character="ken", visibility="gm", note="whisper", **fields)
    [line] = gm.ada.events(after=hidden["action"] - 1)
    assert line["text"] == f"Something hidden changes the sheet of Ken: {words}" and "whisper" not in str(line)
    assert data(gm.ada.post("/disputes", target=line["seq"], reason="I had cover."))["target"] == hidden["action"]
