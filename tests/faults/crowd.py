"""Clients who keep playing through a fault, each sending a request again with its key until it is answered."""

import itertools
import time
import uuid
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.support.seats import answer, open_session
from tests.support.servers import eventually
from tests.support.verifying import verified

PLAYERS_PER_SESSION = 3
PATIENCE_SECONDS = 90


class Crowd:
    """Plays from entering to leaving, and on leaving checks that the fault did no harm.

    `failures` counts 503s and lost connections. `answered` holds each session's replies by their keys.
    """

    def __init__(self, *servers, sessions=2, pause=0.02):
        self._servers, self._pause = servers, pause
        self.gms = [open_session(servers[0]) for _ in range(sessions)]
        self.answered = {gm.session: {} for gm in self.gms}
        self.failures = Counter()
        for gm in self.gms:
            gm.create("ken")

    def __enter__(self):
        self._leaving = self._abandoned = False
        seats = list(itertools.product(self.gms, range(PLAYERS_PER_SESSION)))
        self._turns = [0] * len(seats)
        self._threads = ThreadPoolExecutor(len(seats))
        self._players = [self._threads.submit(self._play, gm, number) for number, (gm, _) in enumerate(seats)]
        try:
            self.plays_on()
        except BaseException as error:
            self.__exit__(error)
            raise
        return self

    def __exit__(self, error, *_):
        self._leaving, self._abandoned = True, bool(error)
        self._threads.shutdown()
        if not error:
            for player in self._players:
                player.result()
            self._audit()

    def plays_on(self, turns=6):
        """Returns once every player has had that many more answers."""
        goals = [done + turns for done in self._turns]
        self._wait(lambda: all(done >= goal for done, goal in zip(self._turns, goals, strict=True)))

    def meets(self, failure, times=1):
        goal = self.failures[failure] + times
        self._wait(lambda: self.failures[failure] >= goal)

    def forget_after(self, gm, seq):
        """For a restore, which loses answered actions by design."""
        replies = self.answered[gm.session]
        self.answered[gm.session] = {key: reply for key, reply in replies.items() if reply["action"] <= seq}

    def _wait(self, condition):
        eventually(lambda: any(each.done() and each.result() for each in self._players) or condition(), 60)

    def _play(self, gm, number):
        with httpx.Client(timeout=PATIENCE_SECONDS, trust_env=False, verify=False) as http:
            reply = None
            while not self._leaving:
                key, turn = uuid.uuid4().hex, self._turns[number]
                reply = self._insist(http, gm, number + turn, key, *_move(turn, key, reply))
                self.answered[gm.session][key] = reply
                self._turns[number] += 1
                time.sleep(self._pause)

    def _insist(self, http, gm, first_server, key, method, path, fields):
        headers = {"Authorization": f"Bearer {gm.token}", "Idempotency-Key": key}
        deadline = time.monotonic() + PATIENCE_SECONDS
        for attempt in itertools.count(first_server):
            assert not self._abandoned and time.monotonic() < deadline, "it was never answered"
            url = self._servers[attempt % len(self._servers)].url + gm.path + path
            try:
                response = http.request(method, url, json=fields | {"meta": {"key": key}}, headers=headers)
            except (httpx.NetworkError, httpx.RemoteProtocolError):
                self.failures["lost"] += 1
            else:
                if response.status_code != 503:
                    return answer(response, 201 if method == "POST" else 200)
                assert_unavailable(response)
                self.failures[503] += 1
            time.sleep(0.1)
        return None

    def _audit(self):
        for gm in self.gms:
            events, answered = gm.events(), self.answered[gm.session]
            assert [event["seq"] for event in events] == list(range(1, gm.get()["head"]["seq"] + 1))
            keys = [event["command"]["meta"]["key"] for event in events if "meta" in event.get("command", {})]
            assert sorted(keys) == sorted(answered)
            for reply in answered.values():
                for told in reply["events"]:
                    assert events[told["seq"] - 1]["proof"] == told["proof"]
            assert verified(gm.archive(), "--rules")
        checked = self._servers[0].run("rebuild", "--check")
        assert checked.returncode == 0, checked.stdout + checked.stderr


def _move(turn, key, last_reply):
    """Rolls share a commit, a new name changes a projection, and a rewind takes a transaction of its own."""
    if turn % 6 == 5:
        return "POST", "/rewinds", {"mode": "void", "target": last_reply["action"], "reason": "a cocked die"}
    if turn % 6 == 2:
        return "PATCH", "/characters/ken", {"name": f"Ken {key}"}
    return "POST", "/rolls", {"notation": "3d20"}


def assert_unavailable(response):
    assert answer(response, 503)["code"] == "unavailable"
    assert int(response.headers["retry-after"]) > 0
