"""HTTP as clients really send it, byte by byte."""

import json
import socket
import subprocess
from contextlib import ExitStack
from http.client import HTTPResponse

import psutil
import pytest

from rollbook import limits
from tests.support.constants import changed
from tests.support.seats import open_session
from tests.support.servers import ROLLBOOK, Server, eventually

H2C = "Connection: Upgrade, HTTP2-Settings\r\nUpgrade: h2c\r\nHTTP2-Settings: AAMAAABkAAQCAAAAAAIAAAAA\r\n"
SECRET_ROLL = b'{"notation": "d20", "visibility": "gm"}'
HEALTH = b"GET /health HTTP/1.1\r\nHost: rollbook\r\n"


def connect(server):
    return socket.create_connection(("127.0.0.1", server.settings["port"]), timeout=30)


def head(gm, request, headers=""):
    method, path = request.split()
    lines = f"{method} {gm.path}{path} HTTP/1.1\r\nHost: rollbook\r\nAuthorization: Bearer {gm.token}\r\n{headers}\r\n"
    return lines.encode()


def reply(connection):
    with HTTPResponse(connection) as response:
        response.begin()
        return response.status, json.loads(response.read())


def refusal(connection):
    status, problem = reply(connection)
    assert connection.recv(1) == b""
    return status, problem["code"]


@pytest.mark.parametrize("upgrade", [H2C, "Connection: upgrade\r\nUpgrade: websocket\r\n"], ids=["h2c", "websocket"])
@pytest.mark.parametrize(
    ("framing", "body"),
    [
        (f"Content-Length: {len(SECRET_ROLL)}\r\n", SECRET_ROLL),
        ("Transfer-Encoding: chunked\r\n", b"%x\r\n%b\r\n0\r\n\r\n" % (len(SECRET_ROLL), SECRET_ROLL)),
    ],
    ids=["sized", "chunked"],
)
def test_a_request_that_offers_an_upgrade_keeps_its_body(server, table, upgrade, framing, body):
    gm = table()
    with connect(server) as connection:
        connection.sendall(head(gm, "POST /rolls", upgrade + framing) + body)
        together = reply(connection)
        connection.sendall(head(gm, "POST /rolls", f"{upgrade}{framing}Expect: 100-continue\r\n"))
        assert connection.recv(100).startswith(b"HTTP/1.1 100")
        connection.sendall(body)
        apart = reply(connection)
        connection.sendall(head(gm, "GET /me", upgrade))
        assert reply(connection)[1]["id"] == gm.id
    assert (together[0], apart[0]) == (201, 201)
    assert [event["visibility"] for event in gm.events(type="dice.rolled")] == ["gm", "gm"]


def test_curl_with_http2_rolls_in_secret(server, table):
    gm = table()
    gm.create("ken")
    check = json.dumps({"character": "ken", "skill": "will", "visibility": "gm"})
    curl = ["curl", "-sS", "--noproxy", "*", "--http2", "-H", f"Authorization: Bearer {gm.token}", "-d", check]
    printed = subprocess.check_output([*curl, f"{server.url}{gm.path}/wtfm/checks"])
    assert json.loads(printed)["events"][0]["visibility"] == "gm"


def test_connect_is_refused(server):
    with connect(server) as connection:
        connection.sendall(b"CONNECT rollbook.invalid:80 HTTP/1.1\r\nHost: rollbook\r\n\r\n")
        assert refusal(connection) == (405, "method_not_allowed")


def test_headers_may_fill_their_limit_in_each_request_and_no_more(server):
    full = (HEALTH + b"X-Padding: ").ljust(limits.HEADER_BYTES - 4, b"x") + b"\r\n\r\n"
    with connect(server) as connection:
        for _ in range(2):
            connection.sendall(full)
            assert reply(connection)[0] == 200
        connection.sendall(full.replace(b"Padding", b"Paddings"))
        assert refusal(connection) == (431, "headers_too_large")


@pytest.mark.parametrize(
    ("start", "filler"),
    [
        (HEALTH + b"X-Padding: ", b"xxxxxx"),
        (HEALTH, b"a: b\r\n"),
        (b"GET /", b"xxxxxx"),
        (b"POST /v1/dice-checks HTTP/1.1\r\nHost: r\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n", b"a: b\r\n"),
    ],
    ids=["one header", "many headers", "URL", "trailers"],
)
def test_an_endless_head_is_refused(server, start, filler):
    with connect(server) as connection:
        connection.sendall(start + filler * limits.HEADER_BYTES)
        assert refusal(connection) == (431, "headers_too_large")


@pytest.fixture(scope="module")
def impatient(server):
    patience = changed({"limits.REQUEST_SECONDS": 2, "cli.workers.IDLE_SECONDS": 3})
    with Server(database_url=server.settings["database_url"], env=patience) as running:
        yield running


@pytest.mark.long
def test_half_sent_requests_are_ended_and_a_stream_is_not(impatient):
    gm = open_session(impatient)
    with ExitStack() as stack:
        stream, silent, in_head, in_body, blank, early = (stack.enter_context(connect(impatient)) for _ in range(6))
        stream.sendall(head(gm, "GET /stream"))
        in_head.sendall(HEALTH)
        in_body.sendall(head(gm, "POST /notes", "Content-Length: 100\r\n") + b'{"text": "cut"}')
        blank.sendall(HEALTH + b"\r\n")
        early.sendall(HEALTH + b"Content-Length: 2\r\n\r\n")
        assert (reply(blank)[0], reply(early)[0]) == (200, 200)
        blank.sendall(b"\r\n")
        early.sendall(b"{}")

        assert [refusal(in_head), refusal(in_body)] == [(408, "request_timeout")] * 2
        assert [each.recv(1) for each in (silent, blank, early)] == [b""] * 3
        assert not gm.events(type="note.written")
        gm.post("/notes", text="Still here.")
        assert any(b"Still here." in line for line in stack.enter_context(stream.makefile("rb")))


@pytest.mark.long
def test_a_body_that_keeps_coming_gets_more_time(impatient):
    gm, part = open_session(impatient), b" " * limits.BODY_LEAST_BYTES
    with connect(impatient) as upload:
        upload.sendall(head(gm, "POST /notes", "Transfer-Encoding: chunked\r\n") + b"%x\r\n%b\r\n" % (len(part), part))
        with connect(impatient) as silent:
            assert silent.recv(1) == b""  # so the upload's first deadline has passed too
        upload.sendall(b'd\r\n{"text": "!"}\r\n0\r\n\r\n')
        assert reply(upload)[0] == 201


def with_open_files(server, ulimit):
    command = f'ulimit {ulimit} && exec "$0" serve'
    return Server("-c", command, ROLLBOOK, program="sh", database_url=server.settings["database_url"])


@pytest.mark.long
def test_the_soft_limit_of_open_files_is_raised(server):
    with with_open_files(server, "-Sn 128") as started:
        soft, hard = psutil.Process(started.process.pid).rlimit(psutil.RLIMIT_NOFILE)
    assert soft == min(hard, 65_536)


@pytest.mark.long
def test_with_few_open_files_streams_are_refused_before_they_lock_anybody_out(server):
    with with_open_files(server, "-n 128") as small:
        [most] = [line["streams_per_process"] for line in small.log_lines if line["event"] == "few_open_files"]
        gm = open_session(small)
        with ExitStack() as stack:
            for _ in range(most):
                stream = stack.enter_context(connect(small))
                stream.sendall(head(gm, "GET /stream"))
                assert stream.recv(12) == b"HTTP/1.1 200"
            assert "The server has" in gm.request("GET", "/stream").json()["detail"]
            assert gm.post("/rolls", notation="d20")["events"]

            *_, last = (stack.enter_context(connect(small)) for _ in range(most // 3 + 1))
            assert refusal(last) == (429, "rate_limited")
        eventually(lambda: small.http.get("/ready", headers={"Connection": "close"}).status_code == 200)
