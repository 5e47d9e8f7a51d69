"""Random moves and rulings on a real server. After each ruling, a fresh game on the same dice gives the same."""

import io
import random
from collections import Counter

import msgspec
import pytest

from rollbook.dice.drawn import GivenFaces
from rollbook.proof.rules_check import disagreements
from rollbook.proof.verifier import Verifier
from tests.moves.playing import Table, spare
from tests.support.seats import open_session
from tests.support.servers import ROOT, Server, new_database

CAST = ("ann", "bo", "cy")
STEPS = 70
INPUTS = {
    "5e": {
        "attack": {"bonus": [0, 5, "1d4"], "damage": ["1d8 + 1", "2d6"], "kind": ["fire", ""], "advantage": [-1, 0, 1]},
        "area": {"dc": [8, 14], "save": ["dex", "con"], "damage": ["2d6", "3d6"], "kind": ["fire"]},
        "heal": {"amount": ["1d8", 4]},
        "temp hp": {"amount": [3, "1d4"]},
        "death save": {},
        "concentration": {},
        "initiative": {},
    },
    "d100": {
        "skill": {"skill": [30, 70], "bonus": [-1, 0, 2]},
        "spend luck": {"points": [0, 5]},
        "push": {},
        "sanity": {"pass": [1, "1d4"], "fail": ["1d10", "2d10"]},
    },
    "forged": {"action": {"dice": [0, 1, 3], "push": [0, 1]}, "resist": {"dice": [0, 2, "@trauma"]}},
    "2d6": {"move": {"stat": [-1, 2, "@xp"]}, "damage": {"damage": ["1d4", "1d6"]}},
}
TARGETS = {"attack": 1, "area": 2, "heal": 1, "damage": 1}
CONDITIONS = ("blessed", "poisoned", "resists fire", "vulnerable to fire", "concentrating")


class Play:
    def __init__(self, gm, game, seed):
        self.gm, self.game, self.random = gm, game, random.Random(seed)
        self.order, self.versions, self.firsts, self.rulings, self.seen = [], {}, {}, [], Counter()
        self.head = 0
        for name in CAST:
            gm.create(name, stats=[], tracks=[{"name": "hp", "max": 25}], secret=name == "cy")
        self.follow()

    def command(self, name=None):
        pick = self.random.choice
        if not name and self.game == "5e" and self.random.random() < 0.25:
            return {"type": "generic.change_conditions", "character": pick(CAST), "add": [pick(CONDITIONS)]}
        name = name or pick([*INPUTS[self.game], *list(INPUTS[self.game])[:2]])
        inputs = {key: pick(values) for key, values in INPUTS[self.game][name].items()}
        targets = self.random.sample(CAST, TARGETS.get(name, 0))
        return {"type": "generic.move", "character": pick(CAST), "move": name, "targets": targets, "inputs": inputs}

    def act(self):
        command = self.command()
        route = "moves" if "move" in command else "condition-changes"
        assert self.gm.request("POST", f"/generic/{route}", json=command).status_code in (201, 409)

    def rule(self):
        standing = [n for n in self.order if self.versions[n]["events"] and "move" in self.versions[n]["command"]]
        if not standing:
            return
        target = self.random.choice(standing[-6:])
        other = self.command(self.versions[target]["command"]["move"])
        bodies = [
            {"mode": "void"},
            {"mode": "amend", "changes": {"inputs": other["inputs"]}},
            {"mode": "amend", "changes": {"inputs": other["inputs"], "targets": other["targets"]}},
            {"mode": "reroll"},
            {"mode": "reroll", "part": self.random.choice(["test", "test", "damage", "save"])},
            {"mode": "insert", "command": self.command()},
            {"mode": "restore", "target": self.rulings[-1] if self.rulings else target},
        ]
        unseen = [each for each in bodies if not self.seen[each["mode"]]]
        body = {"target": target, "reason": "r"} | self.random.choice(bodies + unseen * 2)
        preview = self.gm.request("POST", "/rewinds/preview", json=body)
        assert preview.status_code in (200, 409) and "other dice" not in preview.text, preview.text
        if preview.status_code == 200:
            reply = self.gm.post("/rewinds", **body, plan=preview.json()["plan"])
            if body["mode"] in ("void", "amend", "restore"):
                assert (reply["voided"], reply["rejudged"]) == (preview.json()["voided"], preview.json()["rejudged"])
            self.rulings.append(reply["action"])
            self.seen[body["mode"]] += 1

    def follow(self):
        """Keeps each action's latest version, in the order in which they stand."""
        for event in self.gm.events(after=self.head):
            self.head, number, data = event["seq"], event["action"], event["data"]
            if event.get("command", {}).get("type", "").startswith("generic."):
                place = self.order.index(event["inserted"]["target"]) if "inserted" in event else len(self.order)
                self.order.insert(place, number)
                self.firsts[number], self.versions[number] = event, {"command": event["command"], "events": []}
            if data["type"] == "rewind.action_revised" and not data["excerpt"]:
                self.versions[data["target"]] = data["after"]
            elif number in self.firsts and data["type"] != "character.health_changed":
                self.versions[number]["events"].append(event)

    def check(self):
        fresh = Table(self.game)
        for number in self.order:
            command, events = self.versions[number]["command"], self.versions[number]["events"]
            if not events:
                continue
            dice = [die for die in events[0]["data"].get("dice_by_role", ()) if not die.get("unused")]
            for die in (die for die in dice if die.get("spare")):
                assert die["face"] == spare(
                    {"events": [self.firsts[number]]}, die["role"], die["sides"], die["ordinal"]
                )
                self.seen["spare"] += 1
            route = {"generic.move": "moves", "generic.create_character": "characters"}.get(command["type"])
            fresh.actions = number - 1
            lines = fresh.send(route or "condition-changes", command, drawing=GivenFaces([die["face"] for die in dice]))
            assert [comparable(line.data) for line in lines] == [comparable(event["data"]) for event in events]
        session = self.gm.get()
        assert [each["sheet"] for each in session["characters"]] == [
            plain(each.sheet) for each in fresh.state.characters.values()
        ]
        assert session["table"] == plain(fresh.state.table)


def plain(value):
    return msgspec.json.decode(msgspec.json.encode(value))


def comparable(data):
    return plain(data) | {"dice_by_role": None}


@pytest.fixture(scope="module")
def seeded_server(postgres):
    with Server(database_url=new_database(postgres), env={"PYTHONPATH": str(ROOT / "tests/support/seeded")}) as server:
        yield server


@pytest.mark.parametrize("seed", [0, pytest.param(1, marks=pytest.mark.long)])
@pytest.mark.parametrize("game", INPUTS)
def test_a_ruling_gives_what_a_fresh_game_gives_on_the_same_dice(seeded_server, game, seed):
    gm = open_session(seeded_server, "generic", options={"game": game})
    play = Play(gm, game, seed)
    for _ in range(STEPS):
        is_ruling = play.random.random() < 0.5
        play.rule() if is_ruling else play.act()
        play.follow()
        if is_ruling:
            play.check()
    assert play.seen.keys() >= {"amend", "reroll", "insert", "spare"}
    assert list(disagreements(Verifier(io.BytesIO(gm.archive())))) == []
