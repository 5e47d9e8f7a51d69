"""Adding, listing and ending webhooks."""

from threading import Event

import pytest

from rollbook import limits
from tests.support.receivers import NOWHERE, Reply, add_webhook, listed, once
from tests.support.seats import OPERATOR, Seat, answer, data
from tests.support.servers import eventually, rollbook, sql

FIELDS = {"url": NOWHERE, "format": "standard"}


def rows(gm):
    return sql(gm.server.settings["database_url"], "SELECT id FROM webhooks WHERE session_id = $1", gm.session)


def test_everybody_learns_of_a_webhook_and_nobody_of_its_url_or_secret(gm, sender, receive):
    sam, receiver = gm.invite("Sam", "spectator"), receive(usual=Reply(500, body=b"no route /hooks/hush-hush"))
    webhook = add_webhook(gm, receiver, audience="gm", types=["note.written"])
    told = {"format": "standard", "audience": "gm", "types": ["note.written"]}
    assert sam.events()[-1]["data"] == {"type": "webhook.added", "webhook": webhook["id"]} | told
    gm.post("/notes", text="It fails.")
    shown = once(gm, webhook, status="retrying")
    assert shown == shown | told | {"by": gm.id, "host": "127.0.0.1", "position": webhook["action"], "lag": 1}
    assert shown["retry_at"] > shown["last_error_at"] >= webhook["events"][0]["at"]

    listing = gm.request("GET", "/webhooks", headers={"If-None-Match": "*"})
    assert (listing.status_code, listing.headers["cache-control"]) == (200, "no-store")
    eventually(lambda: "webhook_failed" in sender.log)
    everything = listing.text + gm.archive().decode() + sender.log
    assert "hush" not in everything and webhook["secret"][6:] not in everything


def test_a_keyed_retry_gets_the_same_secret_and_a_repeat_gets_none(gm):
    keyed = {"json": FIELDS | {"external_id": "feed"}, "headers": {"Idempotency-Key": "k"}}
    first, again = (answer(gm.request("POST", "/webhooks", **keyed), 201) for _ in range(2))
    assert first == again and first["secret"].startswith("whsec_")
    assert gm.post("/webhooks", **keyed["json"]) == first | {"secret": ""}
    assert len(rows(gm)) == 1
    elsewhere = keyed["json"] | {"url": f"{NOWHERE}/other"}
    assert gm.refused("/webhooks", **elsewhere)["code"] == "external_id_taken"
    answer(gm.request("DELETE", f"/webhooks/{first['id']}"), 200)
    assert gm.refused("/webhooks", **elsewhere)["code"] == "external_id_taken"
    assert answer(gm.request("POST", "/webhooks", **keyed), 409)["code"] == "token_revoked"


def test_mistakes_are_refused_after_the_role(gm):
    wrong = FIELDS | {"url": "ftp://tabletop.invalid/"}
    assert gm.refused("/webhooks", 422, **wrong)["field"] == "url"
    gm.invite().refused("/webhooks", 403, **wrong)
    assert "Did you mean 'dice.rolled'" in gm.refused("/webhooks", 422, **FIELDS, types=["dice.roled"])["detail"]
    gm.refused("/webhooks", 422, **FIELDS, types=[])
    gm.refused("/webhooks", 422, **FIELDS, visibility="gm")
    assert not rows(gm)


def test_a_session_has_only_so_many_which_are_listed_oldest_first(gm):
    ids = [gm.post("/webhooks", **FIELDS)["id"] for _ in range(limits.WEBHOOKS)]
    assert gm.refused("/webhooks", **FIELDS)["code"] == "limit_reached"
    assert [each["id"] for each in gm.get("/webhooks")["items"]] == ids
    assert once(gm, {"id": ids[0]}, status="retrying")["last_error"] == "The host's name was not found."


@pytest.mark.parametrize("ending", ["ended", "demoted", "removed", "imported"])
def test_what_ends_a_webhook_and_its_backlog(gm, sender, receive, ending):
    host, go_on = gm.invite("Noor", "gm"), Event()
    receiver = receive(Reply(500), Reply(after=go_on))
    webhook = add_webhook(host, receiver, audience="gm")
    first = gm.create("ken")["action"]
    gm.post("/notes", text="The backlog.")
    receiver.gets(2)
    if ending == "ended":
        assert data(answer(gm.request("DELETE", f"/webhooks/{webhook['id']}"), 200))["webhook"] == webhook["id"]
    elif ending == "demoted":
        gm.patch(f"/members/{host.id}", role="player")
        gm.patch(f"/members/{host.id}", role="gm")
    elif ending == "removed":
        answer(gm.request("DELETE", f"/members/{host.id}"), 200)
    else:
        archive = gm.archive()
        sender.http.delete(gm.path, headers=OPERATOR)
        gm = Seat.opened(sender, answer(sender.http.post("/v1/archives", content=archive, headers=OPERATOR), 201))
    gm.post("/notes", text="Too late.")
    go_on.set()

    assert gm.get("/webhooks")["items"] == []
    assert gm.request("DELETE", f"/webhooks/{webhook['id']}").status_code == 404
    eventually(lambda: not rows(gm))
    assert receiver.seqs == [first] * 2


def test_a_webhook_outlives_rewinds_and_other_members(gm, receive):
    roll, noor, receiver = gm.post("/rolls", notation="d6"), gm.invite("Noor", "gm"), receive()
    webhook = add_webhook(gm, receiver)
    gm.rewind("back", roll)
    answer(gm.request("DELETE", f"/members/{noor.id}"), 200)
    once(gm, webhook, lag=0)
    assert receiver.events == gm.events(after=webhook["action"])


@pytest.mark.parametrize("reply", [Reply(410), Reply(503, {"retry-after": "9000"})], ids=["stopped", "waiting"])
def test_the_secrets_of_an_idle_webhook_go_when_it_ends(gm, receive, reply):
    webhook = add_webhook(gm, receive(usual=reply))
    gm.post("/notes", text="Refused.")
    eventually(lambda: listed(gm, webhook)["last_error"])
    assert rows(gm)
    answer(gm.request("DELETE", f"/webhooks/{webhook['id']}"), 200)
    eventually(lambda: not rows(gm))


def test_a_network_that_cannot_be_read_stops_the_server_from_starting():
    result = rollbook("serve", webhook_allow="127.0.0.1/32, 10.1.2.3/8")
    assert result.returncode == 2 and "10.1.2.3/8 has host bits set" in result.stderr
