"""A server with no operator key opens sessions for its own machine alone, unless it is told otherwise."""

import socket

from tests.support.seats import Seat, answer
from tests.support.servers import Server

SESSION = {"name": "The Sunken Keep", "system": "wtfm"}
PROXIED = [
    {"X-Forwarded-For": "203.0.113.9"},
    {"X-Forwarded-For": "127.0.0.1"},
    {"X-Forwarded-Proto": "https"},
    {"Forwarded": "for=203.0.113.9"},
    {"X-Real-IP": "203.0.113.9"},
    {"Via": "1.1 proxy"},
    {"Host": "rollbook.example.org"},
    {"Host": "localhost.example.org"},
    {"Host": "[::1"},
]


def test_a_forwarded_request_opens_and_imports_nothing_but_may_play(keyless):
    for headers in PROXIED:
        for path in ("/v1/sessions", "/v1/archives"):
            detail = answer(keyless.http.post(path, json=SESSION, headers=headers), 403)["detail"]
            assert "ROLLBOOK_ADMIN_KEY" in detail and "--open" in detail
    with socket.create_connection(("127.0.0.1", keyless.settings["port"])) as as_bare_nginx:
        as_bare_nginx.sendall(b"POST /v1/sessions HTTP/1.0\r\nHost: 127.0.0.1\r\nContent-Length: 0\r\n\r\n")
        assert b" 403 " in as_bare_nginx.recv(100)

    for host in ("localhost:8000", "LOCALHOST", "[::1]:8000", "127.0.0.1"):
        opened = answer(keyless.http.post("/v1/sessions", json=SESSION, headers={"Host": host}), 201)
    gm = Seat.opened(keyless, opened)
    gm.headers = PROXIED[0]
    joining = {"code": gm.post("/invitations", role="player")["code"], "name": "Ada"}
    answer(keyless.http.post("/v1/joins", json=joining, headers=gm.headers), 201)


def test_the_flag_open_lets_it_through(database):
    with Server(database_url=database, admin_key=None, open=True) as server:
        answer(server.http.post("/v1/sessions", json=SESSION, headers=PROXIED[0]), 201)
