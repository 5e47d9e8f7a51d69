"""A mirror equals a fresh read, whatever happens."""

import signal
from collections import Counter
from random import Random
from types import SimpleNamespace

from tests.support.constants import SAME_NONCES
from tests.support.random_play import OPTIONS, random_command
from tests.support.seats import open_session
from tests.support.servers import Server, new_database

ROUNDS, STEPS = 5, 10


class Game:
    """Random play at one table. `done` counts what the server took, by kind."""

    def __init__(self, server, system):
        self.gm = open_session(server, system, options=OPTIONS[system])
        self.ada, self.bo = self.gm.invite(), self.gm.invite("Bo")
        self.random, self.done = Random(system), Counter()
        self.played, self.hidden, self.rulings = [], [], []

    def step(self):
        kinds = [self.play, self.rewind, self.reveal, self.dispute, self.hide, self.promote]
        self.random.choices(kinds, [10, 4, 2, 1, 1, 1])[0]() if self.played else self.play()

    def send(self, kind, path, fields, *, seat=None, method="POST"):
        response = (seat or self.gm).request(method, path, json=fields)
        assert response.status_code < 500, response.text
        self.done[kind] += response.is_success
        return response.json()

    def characters(self):
        return [each["id"] for each in self.gm.get("/characters")["items"]]

    def command(self):
        return random_command(self.random, SimpleNamespace(system=self.gm.system, characters=self.characters()))

    def play(self):
        action, fields = self.command()
        is_core = not fields.pop("type").startswith(f"{self.gm.system}.")
        fields["visibility"] = visibility = self.random.choice(["public", "public", "private", "gm"])
        path = f"/{action.route}" if is_core else f"/{self.gm.system}/{action.route}"
        if number := self.send(visibility, path, fields).get("action"):
            self.played.append(number)
            self.hidden += [number] * (visibility != "public")

    def rewind(self):
        mode = self.random.choice(["void", "insert", "reroll", "back", *["restore"] * 2 * bool(self.rulings)])
        target = self.rulings[-1] if mode == "restore" else self.random.choice(self.played[-3:])
        ruling = {"mode": mode, "target": target, "reason": "A ruling."}
        if mode == "insert":
            ruling["command"] = self.command()[1]
        plan = self.send("preview", "/rewinds/preview", ruling).get("plan")
        if number := self.send(mode, "/rewinds", ruling | {"plan": plan}).get("action"):
            self.rulings.append(number)

    def reveal(self):
        self.send("reveal", "/reveals", {"target": self.random.choice(self.hidden or self.played)})

    def dispute(self):
        self.send("dispute", "/disputes", {"target": self.played[-1], "reason": "No."}, seat=self.ada)

    def hide(self):
        character = self.random.choice(self.characters() or ["nobody"])
        self.send("secret", f"/characters/{character}", {"secret": self.random.random() < 0.5}, method="PATCH")

    def promote(self):
        role = "spectator" if self.bo.get("/me")["role"] == "gm" else "gm"
        self.send("role", f"/members/{self.bo.id}", {"role": role}, method="PATCH")


def test_through_random_play_and_restarts(server, tab):
    url = server.settings["database_url"]
    # The dice decide which later steps the server takes, and each kind of step must be among them.
    with Server(database_url=url, env=SAME_NONCES) as steady, Server(database_url=url) as flaky:
        games = [Game(steady, system) for system in OPTIONS]
        mirrors = []
        for place, game in enumerate(games):
            # The first to follow has the stream, and tells the other when to read.
            own = tab()
            mirrors += [own.mirror(seat.at(flaky)) for seat in (game.ada, game.bo)[:: (-1) ** place]]
        began = [each.seat.get()["head"]["seq"] for each in mirrors]

        for round_ in range(ROUNDS):
            if stop := {1: signal.SIGKILL, 3: signal.SIGTERM}.get(round_):
                flaky.stop(stop)
            for game in games * STEPS:
                game.step()
            if stop:
                flaky.start()
            for mirror in mirrors:
                mirror.expect_fresh()

        done = sum((game.done for game in games), Counter())
        assert {"public", "private", "gm", "reveal", "dispute", "secret", "role"} <= {*done}
        assert {"void", "insert", "back", "restore"} <= {*done}
        for mirror, start in zip(mirrors, began, strict=True):
            seqs, public = mirror.heard["seqs"], mirror.seat.events(after=start)
            assert seqs == sorted({*seqs})
            assert {event["seq"] for event in public if event["visibility"] == "public"} <= {*seqs}


def test_it_says_when_the_role_changes_and_ends_with_the_token(table, tab):
    gm = table()
    ada = gm.invite()
    gm.post("/notes", text="A trap.", visibility="gm")
    mirror = tab().mirror(ada)
    gm.patch(f"/members/{ada.id}", role="gm")
    mirror.expect_fresh()
    assert mirror.heard["resets"] == ["role"]
    gm.post(f"/members/{ada.id}/token")
    mirror.tab.until(lambda: mirror.heard.get("end"), "unauthenticated")


def test_it_starts_over_when_a_restored_log_has_grown_past_it(postgres, database, tab):
    with Server(database_url=database) as server:
        gm = open_session(server)
        ada = gm.invite()
        server.stop()
        backup = new_database(postgres, copy_of=database)
        server.start()
        own = tab()
        gm.post("/notes", text="Soon lost.", visibility="gm")
        mirrors = [own.mirror(seat) for seat in (gm, ada)]

        own.page.route("**/checkpoint*", lambda route: route.abort())
        server.stop()
        server.settings["database_url"] = backup
        server.start()
        for _ in range(2):
            gm.post("/notes", text="Another history.", visibility="gm")
        own.page.unroute("**/checkpoint*")

        for mirror in mirrors:
            mirror.expect_fresh()
            assert mirror.heard["resets"] == ["restored"]


def test_following_from_beyond_the_logs_end_fails_rather_than_reconnecting_for_ever(table, tab):
    script = "return follow(seat, { after: { seq: 99, hash: 'ab' } }).next().catch((problem) => problem.code)"
    assert tab().run(table(), script) == "log_restored"
