"""A sender may say when something happened, and the log goes by that."""

import csv
import io
from datetime import UTC, datetime, timedelta

import pytest

from tests.support.seats import actions, answer

ROLL = {"formula": "1d20", "dice": [{"sides": 20, "face": 14}], "total": 14}
ROUTES = {"/reported-rolls": ROLL, "/notes": {"text": "We met the dragon."}, "/sittings": {}}


def from_now(**span):
    return (datetime.now(UTC) + timedelta(**span)).isoformat()


@pytest.mark.parametrize("route", ROUTES)
def test_an_event_carries_it_in_utc_beside_the_servers_time(table, route):
    gm = table("generic")
    reply = gm.post(route, **ROUTES[route], happened_at="2021-03-05T20:15:00+01:00")
    [event] = reply["events"]
    assert event["happened_at"] == gm.get(f"/actions/{reply['action']}")["happened_at"] == "2021-03-05T19:15:00.000Z"
    assert event["at"] >= gm.get("/events/1")["at"]
    assert "happened_at" not in gm.post(route, **ROUTES[route])["events"][0]
    for wrong in (from_now(minutes=2), "05/03/2021", "2021-02-30", "", " "):
        assert gm.refused(route, 422, **ROUTES[route], happened_at=wrong)["field"] == "happened_at"


def test_a_clock_that_is_a_little_fast_loses_nothing_and_dates_nothing_ahead(table):
    [event] = table().post("/notes", text="Now.", happened_at=from_now(seconds=20))["events"]
    assert event["happened_at"] == event["at"]


def test_it_makes_no_repeat_differ_and_is_not_amended(table):
    gm = table("generic")
    first = gm.post("/reported-rolls", **ROLL, external_id="m1", happened_at="2021-03-05")
    for said in ({}, {"happened_at": "2022-01-01"}):
        again = gm.request("POST", "/reported-rolls", json=ROLL | {"external_id": "m1"} | said)
        assert again.json()["events"] == first["events"]
    amendment = {"mode": "amend", "target": first["action"], "changes": {"happened_at": "2020-01-01"}}
    assert answer(gm.request("POST", "/rewinds/preview", json=amendment), 422)["field"] == "changes.happened_at"


def test_searches_and_transcripts_go_by_it_in_any_order(table):
    gm = table("generic")
    later, earlier = (gm.post("/reported-rolls", **ROLL, happened_at=f"2021-03-0{day}T19:15Z") for day in (6, 5))
    assert actions(gm.events(until="2021-03-05")) == actions([earlier])
    assert actions(gm.events(since="2021-03-06", until="2021-12-31")) == actions([later])
    assert actions(gm.events(since="2022-01-01")) == [1, 1]

    text = gm.request("GET", "/transcript").text
    assert "## Sitting 1, 2021-03-05" in text
    assert "**3** 2021-03-06 19:15 Mira" in text and "**4** 19:15 Mira" in text
    assert text.count("the sender's time") == 2
    *_, row = csv.DictReader(io.StringIO(gm.request("GET", "/transcript?format=csv").text))
    assert (row["happened_at"], row["at"]) == ("2021-03-05T19:15:00.000Z", earlier["events"][0]["at"])


def test_a_sitting_that_is_logged_afterwards_goes_by_its_play_and_not_by_hidden_times(table):
    gm = table("generic")
    gm.post("/sittings", happened_at="2021-03-05T18:00Z")
    ada = gm.invite()
    gm.create("ken")
    for time, visibility in (("21:00", "public"), ("19:00", "public"), ("23:00", "gm")):
        gm.post("/reported-rolls", **ROLL, happened_at=f"2021-03-05T{time}Z", visibility=visibility)

    def times(seat):
        first, second = seat.get("/sittings")["items"]
        assert (first["dated_by_sender"], second["dated_by_sender"]) == (False, True)
        return second["first_at"][:16], second["last_at"][:16]

    assert times(ada) == ("2021-03-05T18:00", "2021-03-05T21:00")
    assert times(gm) == ("2021-03-05T18:00", "2021-03-05T23:00")
    today = ada.post("/rolls", notation="d6")["events"][0]["at"]
    assert times(ada) == ("2021-03-05T18:00", today[:16])
