"""The real release 1.0.0 plays, and then today's code takes over its database."""

import csv
import io
import json
import re
import runpy
import uuid
from collections import Counter
from dataclasses import dataclass, field, replace

import pytest

from tests.promises.first_release import first_release
from tests.support.seats import OPERATOR, Seat, actions, answer, open_session
from tests.support.servers import Server, new_database, rollbook, sql
from tests.support.verifying import verified

SCRIPTS = {"wtfm": "wtfm", "jit": "jit", "wym": "wym", "3d": "three_d"}  # in that release's freeze.py
KEYED = {"json": {"notation": "2d6"}, "headers": {"Idempotency-Key": "once"}}


@dataclass
class Game:
    """The seats of one session, and replies that 1.0.0 gave in it."""

    gm: Seat
    ada: Seat
    ended: list[Seat] = field(default_factory=list)
    replies: dict = field(default_factory=dict)
    reads: dict = field(default_factory=dict)

    def at(self, server):
        ended = [seat.at(server) for seat in self.ended]
        return replace(self, gm=self.gm.at(server), ada=self.ada.at(server), ended=ended)


def play(server, system, its_own_events, *, long=False):
    gm = open_session(server, system, options={"signatures": True} if system == "3d" else {})
    former, bo = gm.invite(), gm.invite("Bo")
    ada = Seat(server, gm.session, system, former.id, gm.post(f"/members/{former.id}/token")["token"])
    gm.request("DELETE", f"/members/{bo.id}").raise_for_status()
    replies = {"creation": ada.create("ken"), "roll": its_own_events(gm)}
    roll = replies["roll"]

    ada.post("/disputes", target=roll["action"], reason="It was cocked.")
    gm.rewind("restore", gm.rewind("reroll", roll))
    replies["dismissed"] = ada.post("/disputes", target=roll["action"], reason="It still was.")
    gm.post(f"/disputes/{replies['dismissed']['action']}/dismissal")
    replies["open"] = ada.post("/disputes", target=roll["action"], reason="Truly.")

    gm.create("spy", secret=True)
    replies["blind"] = ada.post("/rolls", notation="d20", visibility="gm", cause=roll["action"])
    private = gm.post("/rolls", notation="/gmroll 4d6kh3 + 1d4! # Zoë's luck 🎲")
    gm.rewind("amend", private, changes={"label": "stats"})
    gm.post("/reveals", target=private["action"])
    replies["void"] = ada.post("/rolls", notation="d8", visibility="private")
    replies["voiding"] = gm.rewind("void", replies["void"])
    gm.rewind("back", gm.create("extra"))
    replies["keyed"] = answer(ada.request("POST", "/rolls", **KEYED), 201)

    for _ in range(200 * long):
        ada.post("/notes", text="Time passes.")
    gm.patch("/characters/ken", name="Kenneth")
    gm.post("/close")
    gm.post("/sittings")
    return Game(gm, ada, [former, bo], replies)


def paths_to_read(gm):
    firsts = sorted({event["action"] for event in gm.events() if event["data"]["type"] != "note.written"})
    return [
        *("", "/me", "/characters", "/characters/ken", "/characters/spy", "/characters/extra", "/checkpoint"),
        *("/disputes", "/disputes?status=open", "/dice-stats", "/transcript", "/transcript?format=csv", "/archive"),
        *(f"/events?{query}" for query in ("limit=1000", "status=void", "status=rejudged", "character=ken")),
        *(f"{path}{seq}" for seq in firsts for path in ("/actions/", "/events/", "?at=")),
    ]


def read(seat, path):
    response = seat.request("GET", path)
    assert response.status_code in (200, 404), response.text
    if response.is_error:
        return response.json()["code"]
    if path == "/archive":
        return [json.loads(line) for line in response.content.splitlines()[1:-1]]  # the rest says when it was made
    if path == "/checkpoint":
        return {name: value for name, value in response.json().items() if name not in ("at", "signature")}
    if path == "/dice-stats":  # today's verdicts rest on more tests, and a reroll counts for another member
        items = response.json()["items"]
        faces = ({(each["source"], each["sides"], face): n for face, n in each["counts"].items()} for each in items)
        return sorted(sum(map(Counter, faces), Counter()).items())
    if path == "/events?character=ken":  # today's also has the rulings on their actions
        return [each for each in response.json()["items"] if each.get("character") == "ken"]
    if path == "/transcript":  # today's has more marks, and gives a ruling's reason once
        unmarked = re.sub(
            r" \((revealed|undone in \d+|table dice|what stands is hidden|now reads: .*)\)", "", response.text
        )
        return re.sub(r"(\((voided|rejudged) in \d+ by \w+): [^)]*", r"\1", unmarked)
    if path == "/transcript?format=csv":  # today's has more columns at its end
        return [row[:16] for row in csv.reader(io.StringIO(response.text))]
    return response.json()


def without_new_fields(now, then):
    if isinstance(now, dict) and isinstance(then, dict):
        return {name: without_new_fields(value, then[name]) for name, value in now.items() if name in then}
    if isinstance(now, list) and isinstance(then, list) and len(now) == len(then):
        return list(map(without_new_fields, now, then))
    return now


def succeeds(run):
    assert run.returncode == 0, run.stdout + run.stderr


@pytest.fixture(scope="module")
def release(tmp_path_factory):
    return first_release(tmp_path_factory)


@pytest.fixture(scope="module")
def scripts(release):
    """For each rulebook, the play that makes every one of its events."""
    functions = runpy.run_path(str(release.source / "tests/promises/freeze.py"))
    return {system: functions[name] for system, name in SCRIPTS.items()}


@pytest.fixture(scope="module")
def left_behind(release, scripts, postgres):
    """The URL of a database that only 1.0.0 has touched, and the games in it."""
    url = new_database(postgres)
    with release.server(database_url=url) as old:
        games = [play(old, system, script, long=system == "jit") for system, script in scripts.items()]
        for game in games:
            paths = paths_to_read(game.gm)
            game.reads = {(who, path): read(getattr(game, who), path) for who in ("gm", "ada") for path in paths}
    assert sql(url, "SELECT FROM snapshots WHERE seq >= 200")
    return url, games


@pytest.fixture
def old_database(left_behind, postgres):
    """A copy, so that whatever a test does is the first thing to happen after the upgrade."""
    return new_database(postgres, copy_of=left_behind[0])


@pytest.fixture
def today(old_database):
    with Server(database_url=old_database) as server:
        yield server


@pytest.fixture
def games(left_behind, today):
    return [game.at(today) for game in left_behind[1]]


def test_every_read_gives_what_it_gave(today, games):
    for game in games:
        for (who, path), then in game.reads.items():
            assert without_new_fields(read(getattr(game, who), path), then) == then, (game.gm.system, who, path)
    succeeds(today.run("rebuild", "--check"))


def test_keyed_retries_and_tokens_hold(games):
    for game in games:
        retry, first = game.ada.request("POST", "/rolls", **KEYED).json(), game.replies["keyed"]
        assert (retry["action"], retry["events"][0]["proof"]) == (first["action"], first["events"][0]["proof"])
        assert game.gm.get()["head"] == game.reads["gm", ""]["head"]
        assert [seat.request("GET", "").status_code for seat in game.ended] == [401, 401]


def test_an_open_dispute_is_dismissed_once_and_a_settled_one_not_again(today, games):
    for game in games:
        game.gm.post(f"/disputes/{game.replies['open']['action']}/dismissal")
        for dispute in ("open", "dismissed"):
            game.gm.refused(f"/disputes/{game.replies[dispute]['action']}/dismissal")
        assert [each["status"] for each in game.ada.get("/disputes")["items"]] == ["rewound", "dismissed", "dismissed"]
    succeeds(today.run("rebuild", "--check"))


def test_old_actions_are_rewound_and_the_archive_verifies(today, games):
    for game in games:
        gm, old = game.gm, game.replies
        assert gm.rewind("restore", old["voiding"])["voided"] == []
        assert gm.status(old["void"]) == "standing"

        voiding = gm.rewind("void", old["creation"])
        assert set(actions([old["roll"], old["blind"]])) < set(actions(voiding["voided"]))
        assert gm.get("/disputes", status="open")["items"] == []
        gm.rewind("restore", voiding)
        assert gm.status(old["roll"]) == "standing"
        then = game.reads["gm", "/characters"]
        assert without_new_fields(gm.get("/characters"), then) == then

        gm.rewind("amend", old["blind"], changes={"notation": "d20 + 1"})
        gm.rewind("reroll", old["roll"])
        gm.rewind("back", old["keyed"])
        assert verified(gm.archive(), "--rules")
    succeeds(today.run("rebuild", "--check"))


def test_the_role_that_its_manual_granted_runs_todays_server(release, scripts, left_behind, old_database):
    (grants,) = re.findall(r"```sql\n(.*?)```", (release.source / "docs/operating.md").read_text(), re.DOTALL)
    role = f"server_{uuid.uuid4().hex}"  # roles belong to the whole cluster
    sql(old_database, grants.replace("rollbook_server", role))
    succeeds(rollbook("migrate", database_url=old_database))

    with Server(database_url=old_database.replace("//rollbook@", f"//{role}@")) as server:
        for game in (each.at(server) for each in left_behind[1]):
            game.gm.post(f"/disputes/{game.replies['open']['action']}/dismissal")
            game.gm.rewind("void", game.replies["roll"])
            assert game.gm.status(game.replies["blind"]) == "void"

        gm = play(server, "wtfm", scripts["wtfm"]).gm
        archive = gm.archive()
        assert server.http.delete(gm.path, headers=OPERATOR).status_code == 204
        answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201)
    succeeds(rollbook("rebuild", "--check", database_url=old_database))


def test_a_wound_that_outlived_a_reroll_in_release_1_0_0_stays(release, database, server):
    with release.server(database_url=database) as old:
        gm = open_session(old)
        gm.create("ken")
        first, trap = (gm.post("/rolls", notation="d20", faces=[15]) for _ in range(2))
        hurt = gm.play("wounds", character="ken", cause=trap["action"])
        gm.rewind("reroll", trap, faces=[3])
        archive = gm.archive()
    gm = Seat.opened(server, answer(server.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))
    gm.rewind("void", first)
    gm.rewind("amend", trap, changes={"label": "Trap"})
    assert gm.status(hurt) == "standing"
    assert verified(gm.archive(), "--rules")
    gm.rewind("reroll", trap, faces=[4])
    assert gm.status(hurt) == "void"
