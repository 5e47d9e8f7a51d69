"""The standard format, and what becomes of each answer."""

from datetime import datetime

import jsonschema_rs
import pytest
from standardwebhooks import Webhook, WebhookVerificationError

from rollbook import limits
from rollbook.webhooks.delivery import back_off
from rollbook.webhooks.formats import seconds
from tests.support.receivers import Receiver, Reply, add_webhook, once
from tests.support.servers import eventually, sql


def test_events_come_from_the_head_in_order_and_signed(gm, sender, receive):
    gm.post("/notes", text="Before its time.")
    receiver = receive()
    webhook = add_webhook(gm, receiver)
    gm.create("ken")
    gm.post("/rolls", notation="2d6 # Zoë's luck 🎲")
    once(gm, webhook, lag=0, status="active", last_error=None)

    assert [Webhook(webhook["secret"]).verify(each.body, each.headers) for each in receiver.requests] == [
        {"type": event["data"]["type"], "timestamp": event["at"], "data": {"session": gm.session, "event": event}}
        for event in gm.events(after=webhook["action"])
    ]
    first, last = receiver.requests
    assert first.headers["webhook-id"] != last.headers["webhook-id"]
    with pytest.raises(WebhookVerificationError):
        Webhook(add_webhook(gm, receiver)["secret"]).verify(last.body, last.headers)

    document = sender.http.get("/openapi.json").json()
    described = document["webhooks"]["event"]["post"]
    schema = described["requestBody"]["content"][last.headers["content-type"]]["schema"]
    jsonschema_rs.validate(schema | {"components": document["components"]}, last.json)
    assert {each["name"] for each in described["parameters"]} < last.headers.keys()


def test_audience_and_types_choose_the_events(gm, receive):
    ada, public, hidden = gm.invite(), receive(), receive()
    webhooks = [add_webhook(gm, public, types=["dice.rolled"]), add_webhook(gm, hidden, audience="gm")]
    rolls = [ada.post("/rolls", notation="d6", visibility=each)["action"] for each in ("private", "public", "gm")]
    note = ada.post("/notes", text="No roll.")["action"]
    for webhook in webhooks:
        once(gm, webhook, lag=0)
    assert (public.seqs, hidden.seqs) == (rolls[1:2], [*rolls, note])


def test_a_failure_is_tried_again_under_the_same_id_before_anything_later(gm, receive):
    elsewhere = receive()
    receiver = receive(Reply(500), Reply(None), Reply(404), Reply(307, {"location": elsewhere.url}))
    webhook = add_webhook(gm, receiver)
    first, second = (gm.post("/notes", text=text)["action"] for text in "ab")
    shown = once(gm, webhook, lag=0, status="active", retry_at=None)
    assert receiver.seqs == [first] * 5 + [second]
    assert len({each.headers["webhook-id"] for each in receiver.requests[:5]}) == 1
    assert shown["last_error"] == "The receiver answered 307. Redirects are not followed."
    assert elsewhere.requests == []


def test_a_dead_receiver_gets_everything_once_it_is_back(gm):
    receiver = Receiver()
    webhook = add_webhook(gm, receiver)
    notes = [gm.post("/notes", text=text)["action"] for text in "abc"]
    once(gm, webhook, lag=3, status="retrying", last_error="No connection to the receiver could be made.")
    with receiver:
        once(gm, webhook, lag=0)
    assert receiver.seqs == notes


def test_410_stops_it_for_good(gm, receive):
    gone, witness = receive(Reply(410)), receive()
    other, webhook = add_webhook(gm, witness), add_webhook(gm, gone)
    gm.post("/notes", text="Refused.")
    once(gm, webhook, status="stopped", last_error="The receiver answered 410.", retry_at=None)
    sql(gm.server.settings["database_url"], "UPDATE webhooks SET due_at = now()")
    head = gm.post("/notes", text="Never sent.")["action"]
    once(gm, other, lag=0)
    looked_at = "SELECT FROM webhooks WHERE id = $1 AND checked = $2"
    eventually(lambda: sql(gm.server.settings["database_url"], looked_at, webhook["id"], head))
    assert len(gone.requests) == 1


@pytest.mark.parametrize(("hours", "status"), [(71, "retrying"), (72, "stopped")])
def test_it_waits_as_it_is_asked_to_and_gives_up_after_three_days(gm, receive, hours, status):
    receiver = receive(Reply(503, {"retry-after": "600"}), Reply(502, {"retry-after": "600"}))
    webhook = add_webhook(gm, receiver)
    gm.post("/notes", text="Refused.")
    shown = once(gm, webhook, status="retrying")
    assert (datetime.fromisoformat(shown["retry_at"]) - datetime.fromisoformat(shown["last_error_at"])).seconds == 600
    later = "UPDATE webhooks SET due_at = now(), failing_since = failing_since - make_interval(hours => $1)"
    sql(gm.server.settings["database_url"], later, hours)
    assert once(gm, webhook, last_error="The receiver answered 502.")["status"] == status


def test_waits_double_and_are_bounded():
    assert back_off(0) <= 1 < back_off(1) <= 2 < back_off(2) <= 4
    assert limits.WEBHOOK_WAIT_SECONDS / 2 < back_off(10**6) <= limits.WEBHOOK_WAIT_SECONDS
    said = ("1.5", "-1", "nan", "soon", None, "inf")
    assert list(map(seconds, said)) == [1.5, 0, 0, 0, 0, limits.WEBHOOK_RETRY_SECONDS]
