import json
import signal
import socket
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from datetime import datetime, timedelta
from http.client import HTTPException

import pytest

from rollbook import limits
from rollbook.store.paging import PAGE_EVENTS
from tests.support.constants import changed
from tests.support.listeners import Listener, stalled_reader
from tests.support.postgres_proxy import PostgresProxy
from tests.support.seats import OPERATOR, open_session
from tests.support.servers import Server, eventually, sql

NEVER_SECONDS = 3600
LISTENING = """
    SELECT pid FROM pg_stat_activity
    WHERE datname = current_database() AND state = 'idle' AND (query LIKE 'LISTEN%' OR query = 'SELECT')
"""


@pytest.fixture
def gm(table):
    return table()


@pytest.fixture
def another_server(server):
    """Starts a further server on the shared database, with some constants changed."""
    with ExitStack() as stack:

        def start(constants, **settings):
            return stack.enter_context(Server(env=changed(constants), **server.settings | {"port": 0} | settings))

        yield start


@pytest.fixture(scope="module")
def small(server):
    """It holds two streams, and its tickets have expired when it gives them."""
    constants = changed({"limits.STREAMS_PER_PROCESS": 2, "limits.TICKET_SECONDS": -1})
    with Server(database_url=server.settings["database_url"], env=constants) as running:
        yield running


def note(seat, text="Rain.", **fields):
    return seat.post("/notes", text=text, **fields)["action"]


def flood(gm):
    """More than the buffers between the server and a stalled reader hold."""
    return [note(gm, "🎲" * 10_000) for _ in range(20)][-1]


def ticket_of(seat):
    return seat.post("/stream-tickets")["ticket"]


def refusal(seat, status, headers=None, **query):
    """A ticket is sent with no token beside it."""
    headers = headers or ({} if "ticket" in query else {"Authorization": f"Bearer {seat.token}"})
    with seat.server.http.stream("GET", f"{seat.path}/stream", params=query, headers=headers) as response:
        assert response.status_code == status
        return json.loads(response.read())


def open_streams(server):
    [line] = [
        line for line in server.http.get("/metrics").text.splitlines() if line.startswith("rollbook_open_streams")
    ]
    return float(line.split()[-1])


def test_a_message_is_an_id_and_the_event_with_no_event_name(gm):
    with Listener(gm) as listener:
        seq = note(gm, "Two\n\nlines")
        assert listener.hears(seq) == [gm.get(f"/events/{seq}")]
    assert listener.response.headers["content-type"].startswith("text/event-stream")
    assert listener.response.headers["cache-control"] == "no-store"
    fields = [line for line in listener.lines if line and not line.startswith(":")]
    assert [field.partition(": ")[0] for field in fields] == ["id", "data"]
    assert fields[0] == f"id: {seq}"


def test_everybody_hears_everything_once_and_in_order_whenever_they_join(gm, twin):
    seats = [gm, gm.at(twin)]
    with ExitStack() as stack, ThreadPoolExecutor(6) as writers:
        listeners = []
        for _ in range(6):
            written = writers.map(note, seats * (PAGE_EVENTS // 10))
            listeners += [stack.enter_context(Listener(seat, after=0)) for seat in seats]
            last = max(written)
        listeners.append(stack.enter_context(Listener(gm, after=0)))
        events = gm.events()
        assert len(events) == last > PAGE_EVENTS
        for listener in listeners:
            assert listener.hears(last) == events


def test_it_starts_after_last_event_id_else_after_after_else_at_the_head(gm):
    first, second, third = (note(gm) for _ in range(3))
    with (
        Listener(gm, {"Last-Event-ID": str(second)}, after=first) as resumed,
        Listener(gm, after=first) as asked,
        Listener(gm) as plain,
    ):
        fourth = note(gm)
        for listener in (resumed, asked, plain):
            listener.hears(fourth)
    assert (resumed.seqs, asked.seqs, plain.seqs) == ([third, fourth], [second, third, fourth], [fourth])


def test_a_reader_who_keeps_reconnecting_to_either_server_misses_nothing(gm, twin):
    seats, heard = [gm, gm.at(twin)], gm.events()
    with ThreadPoolExecutor(2) as writers:
        written = writers.map(note, seats * 30)
        last, turn = len(heard) + 60, 0
        while len(heard) < last:
            with Listener(seats[turn % 2], {"Last-Event-ID": str(heard[-1]["seq"])}) as listener:
                heard += listener.hears(heard[-1]["seq"] + 1)[:7]
            turn += 1
        assert max(written) == last
    assert heard == gm.events()


@pytest.mark.parametrize("cursor", ["-1", "seven", "999"])
def test_a_start_that_is_not_in_the_log_is_refused(gm, cursor):
    assert refusal(gm, 422, after=cursor)["code"] == "invalid_request"
    headers = {"Authorization": f"Bearer {gm.token}", "Last-Event-ID": cursor}
    assert refusal(gm, 422, headers)["code"] == "invalid_request"


def test_followers_of_one_session_each_hear_only_what_they_may_see(gm):
    ada, bo = gm.invite("Ada"), gm.invite("Bo")
    with Listener(gm) as gms, Listener(ada) as adas, Listener(bo) as bos:
        secret, private, public = note(gm, visibility="gm"), note(ada, visibility="private"), note(gm)
        for listener in (gms, adas, bos):
            listener.hears(public)
    assert (gms.seqs, adas.seqs, bos.seqs) == ([secret, private, public], [private, public], [public])


def test_a_ticket_opens_streams_again_and_again_on_any_server(gm, twin):
    ada = gm.invite()
    ticket = ticket_of(ada)
    note(gm, visibility="gm")
    last = note(gm)
    for seat in (ada, ada, ada.at(twin)):
        with Listener(seat, ticket=ticket, after=0) as listener:
            assert listener.hears(last) == ada.events()
    assert ticket not in gm.server.log


def test_a_ticket_opens_nothing_else(gm, table, server):
    ticket = ticket_of(gm)
    for method, path in [("GET", "/events"), ("POST", "/stream-tickets"), ("POST", "/close")]:
        for way in ({"params": {"ticket": ticket}}, {"headers": {"Authorization": f"Bearer {ticket}"}}):
            assert server.http.request(method, gm.path + path, **way).status_code == 401
    refusal(table(), 401, ticket=ticket)
    refusal(gm, 401, ticket=gm.token)
    refusal(gm, 401, ticket=ticket[:-1])


def test_a_ticket_lasts_12_hours(gm):
    before = gm.post("/notes", text="Before.")["events"][0]["at"]
    expires = datetime.fromisoformat(gm.post("/stream-tickets")["expires_at"])
    after = gm.post("/notes", text="After.")["events"][0]["at"]
    issued = expires - timedelta(hours=12)
    assert datetime.fromisoformat(before).replace(microsecond=0) <= issued <= datetime.fromisoformat(after)


def test_an_expired_ticket_is_refused_and_its_holder_can_not_lengthen_it(gm, small):
    expired = ticket_of(gm.at(small))
    assert "expired" in refusal(gm, 401, ticket=expired)["detail"]
    *start, expires, signature = expired.split("_")
    refusal(gm, 401, ticket="_".join([*start, str(int(expires) + NEVER_SECONDS), signature]))


@pytest.mark.parametrize(("method", "revoke"), [("POST", "/members/{}/token"), ("DELETE", "/members/{}")])
def test_streams_and_tickets_end_with_their_token_on_every_server(gm, twin, method, revoke):
    ada = gm.invite()
    ticket = ticket_of(ada)
    with Listener(ada) as here, Listener(ada.at(twin), ticket=ticket) as there, Listener(gm) as gms:
        gm.request(method, revoke.format(ada.id)).raise_for_status()
        gms.hears(note(gm))
        for listener in (here, there):
            assert (listener.ends(), listener.events) == ("finished", [])
    refusal(ada, 401)
    refusal(ada, 401, ticket=ticket)


def test_streams_end_when_their_session_is_erased(gm, server, twin):
    with Listener(gm) as here, Listener(gm.at(twin)) as there:
        server.http.delete(gm.path, headers=OPERATOR).raise_for_status()
        assert here.ends() == there.ends() == "finished"


@pytest.mark.long
def test_it_still_delivers_when_every_notification_is_lost(gm, server, another_server):
    with PostgresProxy(server.settings["database_url"], loses_notifications=True) as proxy:
        deaf = another_server({}, database_url=proxy.url)
        with Listener(gm.at(deaf), after=0) as listener:
            eventually(lambda: listener.hears(note(gm)) and proxy.notifications >= 3)
            assert listener.events == gm.events()


@pytest.mark.long
def test_notifications_alone_deliver_too_and_come_back_after_their_connection_dies(database):
    never_polls = changed({"sessions.followers.POLL_SECONDS": NEVER_SECONDS, "store.wakeups.PING_SECONDS": 0.2})
    with Server(database_url=database) as writer, Server(database_url=database, env=never_polls) as reader:
        gm = open_session(writer)
        with Listener(gm.at(reader), after=0) as listener:
            for _ in range(2):
                [(backend,)] = eventually(lambda: sql(database, LISTENING))
                listener.hears(note(gm))
                assert sql(database, "SELECT pg_terminate_backend($1, 30000)", backend)[0][0]
            assert listener.events == gm.events()


@pytest.mark.long
def test_a_quiet_stream_gets_comments_even_while_hidden_things_happen(gm, another_server):
    ada = gm.invite().at(another_server({"sessions.followers.HEARTBEAT_SECONDS": 0.2}))
    with Listener(ada) as listener:
        eventually(lambda: listener.lines.count(": still here") >= 2)
        comments = len(listener.lines)
        eventually(lambda: note(gm, visibility="gm") and len(listener.lines) >= comments + 4)
        assert all(line.startswith(":") for line in listener.lines if line)
        listener.hears(note(gm))


@pytest.mark.long
def test_a_reader_who_stalls_is_dropped_while_the_others_go_on(gm, another_server):
    impatient = another_server({"limits.STALLED_READER_SECONDS": 3})
    gm = gm.at(impatient)
    with Listener(gm, after=0) as listener, stalled_reader(gm) as stalled:
        listener.hears(flood(gm))
        eventually(lambda: note(gm) and open_streams(impatient) == 1)
        assert listener.hears(note(gm)) == gm.events()
        with pytest.raises((HTTPException, ConnectionError)):
            stalled.read()
    assert [line for line in impatient.log_lines if line.get("cut")]


def test_a_stream_ends_with_its_connection_though_a_request_was_pipelined_behind_it(gm, small):
    eventually(lambda: open_streams(small) == 0)
    asked = (
        f"GET {gm.path}{path} HTTP/1.1\r\nHost: x\r\nAuthorization: Bearer {gm.token}\r\n\r\n"
        for path in ("/stream", "/me")
    )
    with socket.create_connection(("127.0.0.1", small.settings["port"])) as connection:
        connection.sendall("".join(asked).encode())
        eventually(lambda: open_streams(small) == 1)
    eventually(lambda: note(gm.at(small)) and open_streams(small) == 0)


def test_a_member_may_have_only_so_many_streams_open(gm):
    ada = gm.invite()
    with ExitStack() as stack:
        listeners = [stack.enter_context(Listener(ada)) for _ in range(limits.STREAMS_PER_MEMBER - 1)]
        with Listener(ada):
            assert refusal(ada, 429)["code"] == "too_many_streams"
            assert ada.request("GET", "/stream").headers["retry-after"]
            stack.enter_context(Listener(gm))
            last = note(gm)  # more streams than the pool has connections, and play goes on
            assert all(listener.hears(last) for listener in listeners)

        def has_room():
            with ada.server.http.stream("GET", f"{ada.path}/stream", params={"ticket": ticket_of(ada)}) as response:
                return response.status_code == 200

        eventually(has_room)


def test_a_process_may_have_only_so_many_streams_open(table, small):
    eventually(lambda: open_streams(small) == 0)
    first, second, third = (table().at(small) for _ in range(3))
    with Listener(first), Listener(second):
        assert refusal(third, 429)["code"] == "too_many_streams"
    eventually(lambda: open_streams(small) == 0)
    with Listener(third) as listener:
        listener.hears(note(third))


@pytest.mark.parametrize("how", [signal.SIGTERM, signal.SIGINT])
def test_the_server_stops_without_waiting_for_its_streams(gm, another_server, how):
    patient = another_server(
        {"cli.workers.GRACE_SECONDS": NEVER_SECONDS, "sessions.followers.HEARTBEAT_SECONDS": NEVER_SECONDS}
    )
    with Listener(gm.at(patient)) as listener:
        assert patient.stop(how) == 0
        assert listener.ends() == "finished"


@pytest.mark.long
def test_the_server_stops_without_waiting_for_a_stalled_reader(gm, another_server):
    patient = another_server(
        {"cli.workers.GRACE_SECONDS": NEVER_SECONDS, "limits.STALLED_READER_SECONDS": NEVER_SECONDS}
    )
    with stalled_reader(gm.at(patient)):
        flood(gm.at(patient))
        patient.process.terminate()
        eventually(lambda: patient.process.poll() is not None)
    assert patient.stop() == 0
