"""Each game action once over HTTP, by the route and field names that clients rely on."""

import re

import pytest

from tests.support.seats import AVERAGE, HERO, JOG, KEN, answer, data

JO = {"character": "jo"}
FIX = JO | {"reason": "A typo."}
LIFTER = JOG | {"playbook": "lifter", "feet": 0, "arms": 1, "option": "lift", "ability": "berserk"}
SKILL = {"effects": {"heal_any": 1}, "uses_per_day": 9, "mana": 1, "description": "Smells of tar"}
CONTEST = {"against": "bo", "against_attribute": "life", "against_skills": [], "kind": "attribute", "die": 6}
SHOT = {"targets": ["bo"], "range": "ranged", "difficulty": 9, "attribute": "agility", "skills": ["Salve"]}

# A player makes `jo`, and then each row is played in turn: who may, the route, the body, and the first event's type.
SHEETS = {
    "wtfm": KEN | {"armour": "intact"},
    "jit": AVERAGE | {"skill_points": 20, "background": "A poacher"},
    "wym": LIFTER | {"background": "A docker", "appearance": "Broad"},
    "3d": {"signatures": {"speech": "a taunt"}},
    "generic": HERO,
}
GAMES = {
    "wtfm": [
        ("owner", "checks", JO | {"skill": "force", "modifier": 1, "faces": [4]}, "check_rolled"),
        ("gm", "wounds", JO | {"count": 2}, "wounded"),
        ("gm", "heals", JO | {"count": 1}, "healed"),
        ("gm", "armour-changes", JO | {"armour": "none"}, "armour_changed"),
        ("gm", "corrections", FIX | {"set": {"will": 3}}, "character.corrected"),
    ],
    "jit": [
        ("gm", "luck-awards", JO | {"points": 9}, "luck_awarded"),
        ("gm", "skill-point-awards", {"characters": ["jo", "bo"], "points": 2}, "skill_points_awarded"),
        ("owner", "skill-purchases", JO | SKILL | {"name": "Salve", "how": "learn"}, "skill_purchased"),
        ("gm", "battles", {"characters": ["jo"], "faces": [3]}, "battle_started"),
        ("gm", "reinforcements", {"characters": ["bo"], "faces": [17]}, "reinforced"),
        ("owner", "tests", JO | {"attribute": "life", "difficulty": 9, "skills": [], "modifier": 1}, "test_rolled"),
        ("owner", "tests", JO | CONTEST | {"attribute": "strength", "faces": [6, 1]}, "test_rolled"),
        ("owner", "attacks", JO | SHOT | {"modifier": 1, "faces": [7]}, "attack_rolled"),
        ("owner", "luck-spends", JO | {"bonus": 1}, "luck_spent"),
        ("owner", "damage-rolls", JO | {"dodge": True, "faces": [6]}, "damage_rolled"),
        ("owner", "skill-uses", JO | {"skill": "Salve", "target": "bo"}, "skill_used"),
        ("gm", "wounds", JO | {"damage": 3, "dodge": False, "armour": False}, "wounded"),
        ("gm", "heals", JO | {"points": 1}, "healed"),
        ("gm", "turns", {}, "turn_began"),
        ("gm", "battle-ends", {}, "battle_ended"),
        ("gm", "days", {}, "day_began"),
        ("gm", "corrections", FIX | {"set": {"luck": 3, "skills": []}}, "character.corrected"),
    ],
    "wym": [
        ("owner", "moves", JO | {"stat": "arms", "option_applies": True, "modifier": 1}, "move_rolled"),
        ("gm", "mc-moves", JO | {"move": "hurt", "hard": True}, "mc_moved"),
        ("gm", "rests", JO | {"length": "night"}, "rested"),
        ("gm", "heals", JO | {"segments": 1}, "healed"),
        ("owner", "ability-uses", JO, "ability_used"),
        ("gm", "wounds", JO | {"segments": 8}, "wounded"),
        ("owner", "berserk-ends", JO, "berserk_ended"),
        ("gm", "corrections", FIX | {"set": {"feet": 2}}, "character.corrected"),
        ("gm", "deaths", JO, "died"),
    ],
    "3d": [
        *[("owner", "checks", JO | {"stat": "action", "faces": [12]}, "check_rolled")] * 5,
        ("owner", "checks", JO | {"stat": "speech", "spend": "signature"}, "success_bought"),
        ("gm", "gm-rolls", {"against": 7}, "gm_rolled"),
        ("owner", "rerolls", JO, "reroll_forced"),
        ("gm", "wounds", JO | {"stat": "object", "points": 2}, "wounded"),
        ("gm", "heals", JO | {"stat": "object", "points": 1}, "healed"),
        ("gm", "stats", {"stat": "magic"}, "stat_added"),
        ("gm", "situations", {"clear_pressure": True}, "situation_began"),
        ("gm", "corrections", FIX | {"set": {"stats": {"magic": 3}}}, "character.corrected"),
    ],
    "generic": [
        ("owner", "moves", JO | {"move": "initiative", "inputs": {"bonus": 1}}, "move_made"),
        ("gm", "turns", {}, "round_began"),
        ("gm", "battle-ends", {}, "battle_ended"),
        (
            "owner",
            "checks",
            JO | {"notation": "d20 + @dex", "label": "Hide", "against": 9, "under": False},
            "check_rolled",
        ),
        ("owner", "wounds", JO | {"amount": 3, "halved": True, "track": "hp"}, "wounded"),
        ("owner", "heals", JO | {"notation": "d4"}, "healed"),
        ("owner", "track-changes", JO | {"track": "luck", "by": 2}, "track_changed"),
        ("owner", "condition-changes", JO | {"add": ["prone"], "remove": []}, "conditions_changed"),
        ("owner", "skill-purchases", JO | {"name": "Stealth", "price": 2, "track": "luck"}, "skill_purchased"),
        ("owner", "sheet-changes", JO | {"stats": [], "tracks": [], "remove": ["dex"]}, "sheet_changed"),
    ],
}


@pytest.fixture(scope="module")
def systems(server):
    return {system["id"]: system for system in answer(server.http.get("/v1/systems"), 200)["items"]}


def test_a_system_says_which_options_can_change_and_defines_all_that_its_schema_refers_to(systems):
    assert systems["3d"]["changeable_options"] == ["signatures", "tie_succeeds"]
    assert systems["wym"]["changeable_options"] == []
    schema = systems["generic"]["options_schema"]
    assert schema["properties"]["bands"]["items"] == {"$ref": "#/$defs/Band"}
    assert set(re.findall(r"#/\$defs/(\w+)", str(schema))) == schema["$defs"].keys() >= {"Band", "TrackSetting", "Game"}


@pytest.mark.parametrize("system", GAMES)
def test_each_route_works_for_those_who_may_call_it_and_nobody_else(table, systems, system):
    gm = table(system, options={"3d": {"signatures": True}, "generic": {"game": "5e"}}.get(system, {}))
    owner, other, spectator = gm.invite(), gm.invite("Ben"), gm.invite("Cy", "spectator")
    gm.create("bo", owner=other.id, secret=False)
    spectator.refused("characters", 403, name="Jo", **SHEETS[system])
    owner.play("characters", name="Jo", **SHEETS[system])

    for who, route, body, event in GAMES[system]:
        caller, outsider = (gm, owner) if who == "gm" else (owner, other)
        outsider.refused(route, 403, **body)
        spectator.refused(route, 403, **body)
        assert data(caller.play(route, **body))["type"] in (f"{system}.{event}", event)

    played = {route: who == "gm" for who, route, _, _ in GAMES[system]} | {"characters": False}
    assert {action["route"]: action["gm_only"] for action in systems[system]["actions"]} == played


@pytest.mark.parametrize(
    ("system", "fields"),
    [
        ("wtfm", "will thaum force move wounds armour rolled_one"),
        ("jit", "dexterity agility intelligence life strength karma hp dodge mana armour luck skill_points skills"),
        ("wym", "playbook feet arms fingers option ability clock filled"),
        ("3d", "stats pressure signatures"),
        ("generic", "stats tracks conditions skills"),
    ],
)
def test_a_sheets_field_names(table, system, fields):
    [character] = table(system).create("jo")["characters"]
    assert set(fields.split()) <= set(character["sheet"])
    assert set(character["health"]) == {"current", "max", "status"}


@pytest.mark.parametrize(
    ("system", "credit", "options"),
    [
        ("wtfm", "Kevin S, github.com/t3rminus/wtfm-rpg-system, MIT", {"wounds_to_die": 3}),
        ("jit", "Garcia, github.com/VinGarcia/jit-rpg-system, MIT", {"luck_cap": 20, "critical": "extra_dice"}),
        ("wym", "© 2016 Bruno Bord, github.com/brunobord/move-world, CC BY 2.0", {}),
        ("3d", "Trocchiano; made in 3-D", {"extra_stats": [], "signatures": False, "tie_succeeds": True}),
    ],
)
def test_each_system_is_listed_with_its_credit_and_options(systems, system, credit, options):
    assert credit in systems[system]["credit"]
    assert systems[system]["options"] == options


def test_the_lists_hold_what_a_form_needs(systems):
    assert len(systems["wym"]["lists"]["mc_moves"]) == 12
    assert systems["wym"]["lists"]["playbooks"]["clumsy"]["abilities"] == ["lucky", "convincing"]
    assert systems["jit"]["lists"]["prices"]["weapon_die"] == {"d8": 1, "d10": 2, "d12": 3}


def test_anybody_may_ask_a_skills_price(server):
    skill = {"effects": {"extra_targets": 2, "extra_die": 12, "damage": 3}, "uses_per_day": 1}
    quote = answer(server.http.post("/v1/systems/jit/skill-quotes", json=skill), 200)
    parts = {part["source"]: part["price"] for part in quote["parts"]}
    assert (quote["price"], parts) == (5, {"extra_targets": 6, "extra_die": 6, "damage": 3, "uses_per_day": -10})

    misspelt = server.http.post("/v1/systems/jit/skill-quotes", json={"effects": {"armor": 1}})
    assert "Did you mean 'armour'?" in answer(misspelt, 422)["detail"]


@pytest.mark.parametrize(
    ("path", "body", "right"),
    [
        ("/jit/heals", JO | {"points": 1}, "/wtfm/heals"),
        ("/jit/characters", KEN | {"name": "Ken"}, "/wtfm/characters"),
        ("/wym/moves", JO | {"stat": "feet"}, "checks"),
    ],
)
def test_another_systems_route_names_the_right_one(table, path, body, right):
    problem = table("wtfm").refused(path, 409, **body)
    assert problem["code"] == "wrong_system"
    assert right in problem["detail"]
