"""A webhook's URL and secret are stored encrypted, under a key that comes from the signing key."""

import pytest
from standardwebhooks import Webhook

from tests.support.receivers import add_webhook, listed, once
from tests.support.seats import answer, open_session
from tests.support.servers import SIGNING_KEY, eventually, sql

pytestmark = pytest.mark.long


def stored(database):
    return sql(database, "SELECT string_agg(webhooks::text, ' ') FROM webhooks")[0][0]


def test_new_ones_are_encrypted_and_so_are_those_that_were_stored_in_the_clear(database, serve, receive):
    server, receiver = serve(), receive()
    gm = open_session(server)
    secret = add_webhook(gm, receiver)["secret"]
    assert "hush" not in stored(database) and secret[6:] not in stored(database)

    server.stop()
    sql(database, "UPDATE webhooks SET url = $1, secret = $2", receiver.url, secret)  # as release 1.1.0 left it
    server.start()
    assert "hush" not in stored(database) and secret[6:] not in stored(database)
    gm.post("/notes", text="Still here.")
    [request] = receiver.gets(1)
    assert Webhook(secret).verify(request.body, request.headers)["type"] == "note.written"


def test_under_another_key_it_stops_and_with_its_own_it_can_be_resumed(database, serve, receive):
    server, receiver = serve(), receive()
    gm = open_session(server)
    keyed = {"json": {"url": receiver.url, "format": "standard"}, "headers": {"Idempotency-Key": "once"}}
    webhook = answer(gm.request("POST", "/webhooks", **keyed), 201)

    server.stop()
    server.settings["signing_key"] = "77" * 32
    server.start()
    shown = listed(gm, webhook)
    assert (shown["status"], shown["host"]) == ("stopped", "") and "another signing key" in shown["last_error"]
    assert "another signing key" in answer(gm.request("POST", "/webhooks", **keyed), 409)["detail"]
    note = gm.post("/notes", text="Held back.")
    eventually(lambda: sql(database, "SELECT FROM webhooks WHERE stopped"))
    assert receiver.requests == []

    server.stop()
    server.settings["signing_key"] = SIGNING_KEY
    server.start()
    assert server.run("resume-webhooks").stdout == "Resumed 1 webhook.\n"
    once(gm, webhook, status="active", lag=0)
    assert receiver.seqs == [note["action"], note["action"] + 1]
