from time import monotonic

import pytest

from rollbook import limits
from rollbook.api import rate_limits
from rollbook.errors import Refusal
from tests.support.constants import changed
from tests.support.seats import open_session
from tests.support.servers import Server, eventually

PER_SECOND = 2
BURST = PER_SECOND * limits.BURST_SECONDS
NO_BURST = {"limits.BURST_SECONDS": 0}


def until_refused(request):
    """How many got through before the first 429, and the most that the limit allowed in that time."""
    started = monotonic()
    for passed in range(2000):
        if (response := request(passed)).status_code == 429:
            assert (response.json()["code"], response.headers["retry-after"]) == ("rate_limited", "1")
            return passed, BURST + PER_SECOND * (monotonic() - started)
    raise AssertionError("never refused")


def test_one_limit_holds_for_a_token_and_one_for_an_address_across_made_up_tokens(server):
    with Server(database_url=server.settings["database_url"], rate_limit=PER_SECOND) as strict:
        gm = open_session(strict)
        ada = gm.invite()

        passed, allowed = until_refused(lambda _: ada.request("POST", "/notes", json={"text": "flood"}))
        assert BURST <= passed <= allowed
        assert len(gm.events(type="note.written")) == passed
        eventually(lambda: ada.request("GET", "/me").status_code == 200)

        def made_up(n):
            return strict.http.get(gm.path, headers={"Authorization": f"Bearer rb_{gm.session}_{n:048x}"})

        passed, allowed = until_refused(made_up)
        assert BURST <= passed <= allowed
        assert strict.http.get("/ready").status_code == 200


def test_it_is_on_by_default(server):
    with Server(database_url=server.settings["database_url"], rate_limit=None, env=changed(NO_BURST)) as plain:
        assert "takes 200 requests a second" in plain.http.get("/v1/keys").json()["detail"]


@pytest.fixture
def clock(monkeypatch):
    now = [1000.0]
    monkeypatch.setattr(rate_limits, "monotonic", lambda: now[0])
    return now


def taken_at_once(limiter, caller):
    for taken in range(10_000):
        try:
            limiter.take(caller)
        except Refusal:
            return taken
    raise AssertionError("never refused")


def test_a_bot_may_catch_up_in_a_burst_and_then_gets_the_rate(clock):
    limiter = rate_limits.RateLimiter(200)
    assert (taken_at_once(limiter, "bot"), taken_at_once(limiter, "another")) == (2000, 2000)
    for seconds, allowed in ((0.5, 100), (9, 1800), (2, 400), (3600, 2000)):
        clock[0] += seconds
        assert taken_at_once(limiter, "bot") == allowed


def test_callers_who_have_left_are_forgotten(clock):
    limiter = rate_limits.RateLimiter(200)
    limiter.take("gone")
    clock[0] += limits.BURST_SECONDS + 1
    limiter.take("here")
    assert list(limiter._buckets) == ["here"]
