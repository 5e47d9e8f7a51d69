"""At each limit there is a shorter page, a wait or a clear refusal, and other tables play on."""

import socket
from concurrent.futures import ThreadPoolExecutor, as_completed
from contextlib import ExitStack
from itertools import islice

import httpx
import pytest

from tests.faults.locks import head_locked, holding, until_blocked
from tests.support.listeners import Listener, stalled_reader
from tests.support.seats import OPERATOR, answer, open_session
from tests.support.servers import eventually

LONG_TEXT = "🎲" * 10_000


@pytest.fixture
def gm(cramped):
    return open_session(cramped, "generic")


def heavy_rolls(gm, count):
    return [gm.post("/rolls", notation="1000d6")["action"] for _ in range(count)]


def pages(seat, path, cursor="after", **query):
    page = seat.get(path, **query)
    assert page["items"]
    return [page["items"], *(pages(seat, path, cursor, **query | {cursor: page["next"]}) if page["has_more"] else ())]


def is_busy(response):
    return response.status_code == 429 and response.headers["retry-after"] and response.json()["code"] == "rate_limited"


def test_long_events_make_short_pages_that_miss_nothing(gm):
    rolls = heavy_rolls(gm, 12)
    for query, order in (({}, rolls), ({"order": "desc", "cursor": "before"}, rolls[::-1])):
        found = pages(gm, "/events", type="dice.rolled", **query)
        assert len(found) > 3 and [event["seq"] for page in found for event in page] == order
    with Listener(gm, after=0) as listener:
        assert listener.hears(rolls[-1]) == gm.events()
    assert gm.get("/events", q="1000d6", order="desc", limit=1)["items"][0]["seq"] == rolls[-1]


@pytest.mark.parametrize("path", ["/disputes", "/rulings", "/characters/ken/ledger"])
def test_every_other_list_is_cut_by_bytes_too(gm, server, path):
    gm.create("ken")
    for _ in range(6):
        wound = gm.play("wounds", character="ken", amount=1)
        gm.post("/disputes", target=wound["action"], reason=LONG_TEXT)
        gm.rewind("void", wound, reason=LONG_TEXT)
    found, [whole] = pages(gm, path), pages(gm.at(server), path)
    assert len(found) > 1 and [item for page in found for item in page] == whole


def test_going_back_too_far_is_refused_and_works_in_steps(gm):
    rolls = [gm.post("/rolls", notation="d6") for _ in range(15)]
    for path in ("/rewinds/preview", "/rewinds"):
        refusal = gm.refused(path, mode="back", target=rolls[0]["action"], reason="A dream.")
        assert refusal["code"] == "limit_reached" and "in several steps" in refusal["detail"]
    assert [len(gm.rewind("back", rolls[nth])["voided"]) for nth in (5, 0)] == [10, 5]


def test_a_rewind_is_limited_in_what_it_quotes_and_in_what_it_reaches_across(gm):
    first, *_, recent, _, _, last = heavy_rolls(gm, 30)
    assert "may change" in gm.refused("/rewinds/preview", mode="back", target=recent)["detail"]
    assert "of the log at once" in gm.refused("/rewinds", mode="void", target=first, reason="Cocked.")["detail"]
    assert gm.rewind("void", {"action": last})["voided"]


def test_sheets_have_a_limit_together_and_play_goes_on_at_it(gm):
    stats = [{"name": f"stat {nth}", "value": nth} for nth in range(200)]
    for nth in range(3):
        gm.create(f"orc{nth}", stats=stats)
    assert gm.refused("characters", name="One more", stats=stats)["code"] == "limit_reached"
    assert gm.refused("/character-copies", character="orc0")["code"] == "limit_reached"
    assert gm.play("wounds", character="orc0", amount=3) and gm.create("small")


def test_downloads_are_counted_and_a_member_who_takes_nothing_waits_alone(gm):
    heavy_rolls(gm, 12)
    ada, bo = gm.invite(), gm.invite("Bo")
    with ThreadPoolExecutor(1) as later, ExitStack() as stalled:
        stalled.enter_context(stalled_reader(ada, "/archive"))
        stalled.enter_context(stalled_reader(bo, "/archive"))
        assert is_busy(gm.request("GET", "/transcript"))
        eventually(lambda: not (_answers_soon(ada) or _answers_soon(bo)))
        hers = later.submit(ada.get, "/me")
        with Listener(gm) as listener:  # though between them they have filled the session's room
            assert listener.hears(gm.post("/rolls", notation="d6")["action"]) and gm.get("/events", limit=1)
        assert is_busy(gm.request("GET", "/events")) and is_busy(ada.request("POST", "/notes", json={"text": "Hm."}))
        with Listener(gm, after=0) as catching_up:
            assert catching_up.ends() == "cut"
        assert not hers.done()
    assert hers.result()["id"] == ada.id
    assert eventually(lambda: gm.request("GET", "/transcript").status_code == 200)
    with Listener(gm, after=0) as again:
        assert again.hears(gm.get()["head"]["seq"]) == gm.events()


def _answers_soon(seat):
    try:
        return seat.request("GET", "/me", timeout=0.5)
    except httpx.ReadTimeout:
        return None


def test_requests_that_pile_up_are_refused_to_their_own_member_only(gm, cramped):
    other, ada = open_session(cramped), gm.invite()
    with ThreadPoolExecutor(25) as senders:
        with head_locked(cramped.settings["database_url"], gm):
            sent = [senders.submit(gm.request, "POST", "/notes", json={"text": "Hm."}) for _ in range(25)]
            assert all(is_busy(each.result()) for each in islice(as_completed(sent), 5))
            assert other.post("/rolls", notation="d6") and ada.get("/me")
        assert sorted(each.result().status_code for each in sent) == [201] * 20 + [429] * 5


def test_half_sent_bodies_count_against_their_session(gm, cramped):
    head = (
        f"POST {gm.path}/notes HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {gm.token}\r\nContent-Length: 99999\r\n\r\n"
    )
    with socket.create_connection(("127.0.0.1", cramped.settings["port"])) as trickling:
        trickling.sendall(head.encode() + b" " * 90_000)
        gm.get("/me")  # by when that has arrived
        eventually(lambda: is_busy(gm.request("POST", "/previews", content=b" " * 40_000)))
        assert gm.post("/notes", text="Short. " * 1400, note="Short. " * 700) and open_session(cramped).post(
            "/notes", text=LONG_TEXT
        )
    eventually(lambda: gm.request("POST", "/notes", json={"text": LONG_TEXT}).status_code == 201)


def test_imports_wait_in_line_and_leave_other_tables_their_disputes(gm, cramped):
    url, moving = cramped.settings["database_url"], open_session(cramped)
    archive, roll = moving.archive(), gm.post("/rolls", notation="d6")
    cramped.http.delete(moving.path, headers=OPERATOR).raise_for_status()
    in_the_way = f"INSERT INTO heads VALUES ('{moving.session}', 'wtfm', 0, '', '')"
    with ThreadPoolExecutor(11) as senders:
        with holding(url, in_the_way):
            sent = [
                senders.submit(cramped.http.post, "/v1/archives", content=archive, headers=OPERATOR) for _ in range(11)
            ]
            assert is_busy(next(as_completed(sent)).result())
            until_blocked(url, 2)
            assert gm.post("/disputes", target=roll["action"], reason="Cocked.")
        assert sorted(each.result().status_code for each in sent) == [201] + [409] * 9 + [429]


def test_more_sessions_than_the_cache_holds_play_on(cramped):
    seats = [open_session(cramped) for _ in range(10)]
    for expected in (3, 4):
        assert [seat.post("/rolls", notation="d6")["action"] for seat in seats] == [expected] * 10


def test_a_304_needs_only_the_head_but_never_hides_a_refusal(gm, cramped):
    held = {"If-None-Match": gm.request("GET", "/events").headers["etag"]}
    with holding(cramped.settings["database_url"], "LOCK events"):
        assert gm.request("GET", "/events", headers=held).status_code == 304
    for _ in range(2):
        answer(gm.request("GET", "/characters/nobody", headers=held), 404)
        answer(gm.request("GET", "/events?limit=0", headers=held), 422)
    gm.post("/notes", text="Later.")
    assert gm.request("GET", "/events", headers=held).status_code == 200
