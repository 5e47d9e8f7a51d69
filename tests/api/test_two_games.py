"""Two games that differ only in what is hidden give a player the same answer to everything.

The exceptions are those of the manual's "What a player can work out": gaps in `seq`, effects on open sheets and the
table, and the logged outcome of an action that the player sees. A pair of games ends when one of the last two differs.
"""

import json
import random
import re
from collections import Counter
from types import SimpleNamespace

import pytest

from tests.support.constants import SAME_NONCES
from tests.support.every_route import operations
from tests.support.marks import long_but
from tests.support.random_play import OPTIONS, random_command
from tests.support.seats import BUILDS, open_session
from tests.support.servers import Server, new_database

OPEN, MONSTERS = ["ken", "bo"], ["ogre", "shade"]
GAMES = {system: (system, options) for system, options in OPTIONS.items()} | {"5e": ("generic", {"game": "5e"})}
OTHER_BUILDS = {
    "wtfm": {"will": 5, "armour": "intact"},
    "jit": {"agility": 1, "life": 1, "skill_points": 30},
    "wym": {"feet": 3, "playbook": "lifter"},
    "3d": {"signatures": {"speech": "a taunt"}},
    "generic": {"stats": [{"name": "dex", "value": 18}], "tracks": [{"name": "hp", "max": 3}]},
}
# What only counts hidden events, and what differs between any two sessions.
GAPS = {"seq", "head", "next", "hidden", "excerpt", "seqs"}
CHANCE = {"proof", "nonce", "at", "first_at", "last_at"}
STEPS, STEPS_PER_PAIR = 120, 40


class Diverged(Exception):
    """The games differ in a way that a player may see."""


class Side:
    def __init__(self, server, system, options, *, is_other):
        self.gm = gm = open_session(server, system, options=options)
        self.ada = gm.invite()
        for name in OPEN:
            gm.create(name, owner=self.ada.id)
        build = OTHER_BUILDS[system] if is_other else {}
        gm.create("ogre", secret=True, **build)
        gm.create("shade", secret=True, shows="nothing", name="Wraith" if is_other else "Shade", **build)
        self.head = gm.get()["head"]["seq"]

    def send(self, seat, method, path, body):
        reply = seat.request(method, path, json=body)
        assert reply.status_code < 500, reply.text
        self.head = reply.json().get("head", {"seq": self.head})["seq"]
        return reply

    def comparable(self, text):
        for name, id_ in (("session", self.gm.session), ("gm", self.gm.id), ("ada", self.ada.id)):
            text = text.replace(id_, name)
        try:
            return without_gaps(json.loads(text))
        except ValueError:  # a transcript, whose numbers and times are gaps and chance
            return re.sub(r"[0-9a-f]{12,}|\d+", "#", text)


def without_gaps(value):
    if isinstance(value, dict):
        return {
            key: without_gaps(each) for key, each in value.items() if key not in GAPS | CHANCE or is_flag(key, each)
        }
    if not isinstance(value, list):
        return value
    is_by_member = all(isinstance(each, dict) and "member" in each for each in value)  # whose ids are chance
    return sorted(map(without_gaps, value), key=json.dumps) if is_by_member else list(map(without_gaps, value))


def is_flag(key, value):
    return key == "hidden" and value is True


class Pair:
    def __init__(self, server, game, chance, seen):
        self.system, options = GAMES[game]
        self.sides = [Side(server, self.system, options, is_other=each) for each in (False, True)]
        self.chance, self.seen, self.has_game = chance, seen, "game" in options
        self.played = []  # the numbers of the game actions, each with its command and whether it is hidden

    def command(self, own, others, of_type=None):
        """A command in the name of one of `own`, which may be about `others` too."""
        state = SimpleNamespace(system=self.system, characters=others, options=SimpleNamespace(game=self.has_game))
        while True:
            action, command = random_command(self.chance, state, of_type)
            if not action.route.startswith("character") and ("character" in command or own is OPEN):
                route = (
                    f"/{self.system}/{action.route}" if command["type"].startswith(self.system) else f"/{action.route}"
                )
                return route, command | ({"character": self.chance.choice(own)} if "character" in command else {})

    def faces(self, side, path, body):
        """Those that the server says that it needs, up to where it takes the body or refuses it for another reason."""
        faces = []
        while "dice" not in body.get("command", body):
            with_faces = {"command": body | {"faces": faces}} if path == "/previews" else body | {"faces": faces}
            wanted = re.search(r"the next is a d(\d+)", side.gm.request("POST", path, json=with_faces).text)
            if not wanted:
                return {"faces": faces}
            faces.append(self.chance.randint(1, int(wanted[1])))
        return {}

    def both(self, who, method, path, *bodies):
        """Sends a request in each game, and fills the shorter log with hidden notes, so that numbers stay the same."""
        start = self.sides[0].head
        replies = [
            side.send(getattr(side, who), method, path, body)
            for side, body in zip(self.sides, bodies * 2, strict=False)
        ]
        for side in self.sides:
            while side.head < max(each.head for each in self.sides):
                side.send(side.gm, "POST", "/notes", {"text": "A gap.", "visibility": "gm"})
        if self.sides[0].head > start:
            self.require_same_effects(start)
        return replies

    def require_same_effects(self, start):
        def effects(side):
            session = side.ada.get()
            sheets = [each for each in session["characters"] if each["id"] in OPEN]
            told = json.dumps([each["data"] for each in side.ada.events(after=start) if each.get("character") in OPEN])
            return side.comparable(json.dumps([sheets, session["table"], re.findall(r'"outcome": "[^"]*"', told)]))

        if effects(self.sides[0]) != effects(self.sides[1]):
            raise Diverged

    def player_acts(self):
        route, command = self.command(OPEN, self.chance.choice([OPEN + MONSTERS, ["ogre"], OPEN]))
        command |= self.chance.choice([self.faces(self.sides[0], "/previews", command)] * 4 + [{"faces": []}])
        if "dice" in command:
            command.pop("faces", None)
        if self.chance.random() < 0.15:
            command["visibility"] = self.chance.choice(["gm", "private"])
        self.same("POST", "/previews", {"command": command})
        replies = self.both("ada", "POST", route, command)
        first, second = (side.comparable(reply.text) for side, reply in zip(self.sides, replies, strict=True))
        if first != second and all(reply.status_code == 201 for reply in replies) and "reroll" in command["type"]:
            raise Diverged  # a forced reroll of a hidden roll, which was logged in both and worked in one
        assert first == second, command
        self.seen["acted" if replies[0].status_code == 201 else "refused"] += 1
        self.note(replies, command, is_hidden=False)

    def note(self, replies, command, *, is_hidden):
        if all(reply.status_code == 201 for reply in replies):
            self.played.append((replies[0].json()["action"], command, is_hidden))

    def gm_acts_unseen(self):
        """The same kind of action in both, with other fields and dice."""
        for _ in range(6):
            if self.try_unseen():
                self.seen["hidden"] += 1
                return

    def try_unseen(self):
        own = self.chance.choice([["ogre"], ["shade"]])
        route, first = self.command(own, MONSTERS)
        _, second = self.command(own, MONSTERS, first["type"])
        bodies = [
            each | self.faces(side, "/previews", each) for side, each in zip(self.sides, (first, second), strict=True)
        ]
        if self.all_take("/previews", *({"command": each} for each in bodies)):
            hidden = [each | {"note": f"Note {nth}."} for nth, each in enumerate(bodies)]
            self.note(self.both("gm", "POST", route, *hidden), first, is_hidden=True)
            return True
        return False

    def gm_acts_openly(self):
        route, command = self.command(OPEN, OPEN)
        command |= self.faces(self.sides[0], "/previews", command)
        if self.all_take("/previews", {"command": command}):
            self.note(self.both("gm", "POST", route, command), command, is_hidden=False)

    def all_take(self, path, *bodies):
        self.previews = [
            side.gm.request("POST", path, json=body) for side, body in zip(self.sides, bodies * 2, strict=False)
        ]
        return all(each.status_code == 200 for each in self.previews)

    def gm_rules(self):
        if not self.played:
            return
        target, command, is_hidden = self.chance.choice(self.played[-8:])
        mode = self.chance.choice(["void", "amend", "reroll", "insert", "insert", "amend creation"])
        own = [command["character"]] if is_hidden else OPEN

        def ruling(side):
            body = {"mode": mode, "target": target, "reason": f"Reason {self.chance.random()}.", "visibility": "gm"}
            if mode == "amend":
                other = self.command(own, MONSTERS if is_hidden else OPEN, command["type"])[1]
                body["changes"] = {name: value for name, value in other.items() if name not in ("type", "dice")}
            elif mode == "insert":
                body["command"] = self.command(["ogre"], MONSTERS)[1]
            elif mode == "amend creation":
                creation = side.gm.events(type="character.created", character="ogre")[0]["seq"]
                changes = self.chance.choice([BUILDS, OTHER_BUILDS])[self.system]
                body |= {"mode": "amend", "target": creation, "changes": changes}
            return body | (self.faces(side, "/rewinds/preview", body) if mode in ("reroll", "insert") else {})

        differs = is_hidden or mode in ("insert", "amend creation")
        bodies = [ruling(side) for side in self.sides] if differs else [ruling(self.sides[0])] * 2
        if self.all_take("/rewinds/preview", *bodies):
            planned = [body | {"plan": each.json()["plan"]} for body, each in zip(bodies, self.previews, strict=True)]
            replies = [reply.json() for reply in self.both("gm", "POST", "/rewinds", *planned)]
            if replies[0]["action"] != replies[1]["action"]:
                raise Diverged  # a gap, since the inserted actions differ in length
            self.seen["ruled"] += 1

    def gm_edits_flags(self):
        character, bodies = self.chance.choice(
            [
                ("shade", [{"name": f"Name {self.chance.random()}"} for _ in self.sides]),
                ("shade", [{"retired": self.chance.random() < 0.5} for _ in self.sides]),
                ("ogre", [{"owner": self.chance.choice([None, side.gm.id])} for side in self.sides]),
                ("bo", [{"secret": self.chance.random() < 0.4}]),
            ]
        )
        self.both("gm", "PATCH", f"/characters/{character}", *bodies)
        self.seen["edited"] += 1

    def same(self, method, path, body=None, **query):
        first, second = (
            side.comparable(side.ada.request(method, path, json=body, params=query).text) for side in self.sides
        )
        assert first == second, (path, query, body)

    def compare_reads(self, reads):
        numbers = [number for number, _, _ in self.played]
        for operation in reads:
            path = operation.template.partition("{session}")[2]
            places = {"seq": numbers, "character": OPEN + MONSTERS}
            name = next((name for name in places if f"{{{name}}}" in path), None)
            for place in places[name] if name else [None]:
                self.same("GET", path.format(**{name: place} if name else {}))
        for number in numbers:
            self.same("GET", "", at=number - 1)
        for query in ({"q": "ogre"}, {"q": "wraith"}, {"status": "rejudged"}, {"character": "ogre"}, {"limit": 1000}):
            self.same("GET", "/events", **query)


def play(server, game, seed, steps, seen):
    """Plays a pair of games for so many steps, unless they diverge sooner. It gives the pair and the steps made."""
    chance = random.Random(seed)
    pair = Pair(server, game, chance, seen)
    kinds = (
        [pair.player_acts] * 4 + [pair.gm_acts_unseen, pair.gm_rules] * 3 + [pair.gm_acts_openly, pair.gm_edits_flags]
    )
    for made in range(steps):
        try:
            chance.choice(kinds)()
        except Diverged:
            return pair, made
    return pair, steps


@pytest.fixture(scope="module")
def server(postgres):
    with Server(database_url=new_database(postgres), env=SAME_NONCES) as running:
        yield running


@pytest.fixture(scope="module")
def reads(server):
    """An archive and a stream hold the same events as `/events`, and stubs for the gaps."""
    every = (each for each in operations(server) if each.method == "GET" and each.takes("session"))
    return [each for each in every if not each.template.endswith(("/archive", "/stream", "/checkpoint"))]


@pytest.mark.parametrize("seed", [0, *(pytest.param(each, marks=pytest.mark.long) for each in (1, 2))])
@pytest.mark.parametrize("game", long_but(GAMES, "5e", "jit"))
def test_a_player_gets_the_same_answers_in_both(server, reads, game, seed):
    seen, left = Counter(), STEPS if seed else STEPS_PER_PAIR
    while left > 0:
        pair, made = play(server, game, f"{seed} {left}", STEPS_PER_PAIR, seen)
        if made < STEPS_PER_PAIR:  # the same games again, up to where they diverged
            pair, _ = play(server, game, f"{seed} {left}", made, Counter())
        pair.compare_reads(reads)
        left -= made + 1
    assert seen.keys() >= {"acted", "refused", "hidden", "ruled"}
