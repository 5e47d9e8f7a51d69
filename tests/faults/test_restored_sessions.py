"""A restored session logs that, before any action can draw on a nonce that players know or a webhook posts again."""

import pytest

from tests.faults.clusters import Cluster
from tests.faults.test_restores import Backup, roll
from tests.support.constants import changed
from tests.support.receivers import LOOPBACK, Receiver, Reply, add_webhook, listed, once
from tests.support.seats import answer, open_session
from tests.support.servers import Server, eventually, new_database, sql
from tests.support.verifying import verified

QUICK = changed({"webhooks.deliveries.POLL_SECONDS": 0.05, "webhooks.delivery.FIRST_WAIT_SECONDS": 0.02})


def assert_noted_once(gm, ada, lost):
    """`lost` is the roll that came first after the backup."""
    [seen], again = lost["events"], answer(roll(ada), 201)
    assert again["action"] == lost["action"] + 1 and again["events"][0]["nonce"] != seen["nonce"]
    [noted] = gm.events(type="session.restored")
    assert (noted["actor"], noted["nonce"], noted.get("roll")) == ("operator", seen["nonce"], None)
    assert ada.events(type="session.restored") == []
    assert verified(gm.archive(), "--rules")


def test_pg_restore_under_a_running_server_that_still_has_the_restored_head(cluster):
    with Server(database_url=cluster.url) as server, Server(database_url=cluster.url) as other:
        gm = open_session(server)
        ada, backup = gm.invite(), Backup(cluster)
        lost = answer(roll(ada.at(other)), 201)
        for _ in range(2):
            backup.restore()
            assert_noted_once(gm, ada, lost)


def test_recovery_to_an_earlier_point(folder, cluster):
    with Server(database_url=cluster.url) as server:
        gm = open_session(server)
        ada = gm.invite()
        recovered = Cluster(folder, "recovered", primary=cluster)
        lost = answer(roll(ada), 201)
    cluster.stop()
    with recovered:
        recovered.promote()
        # With the least-privileged role, which must see the timeline too.
        sql(recovered.url, "CREATE ROLE server LOGIN; CALL let_serve('server');")
        url = recovered.url.replace("rollbook@", "server@")
        assert sql(url, "SELECT database_identity()")[0] == sql(recovered.url, "SELECT database_identity()")[0]
        with Server(database_url=url) as server:
            assert_noted_once(gm.at(server), ada.at(server), lost)


def test_a_restart_or_a_rewritten_table_is_no_restore_until_the_operator_says_so(cluster):
    with Server(database_url=cluster.url) as server:
        gm = open_session(server)
        sql(cluster.url, "VACUUM FULL heads")
        cluster.kill()
        cluster.start()
        assert answer(roll(gm), 201)["action"] == 3
        assert server.run("mark-restored").stdout.startswith("Marked 1 session.")
        assert [event["data"]["type"] for event in gm.events(after=3)] == ["session.restored"]


@pytest.mark.parametrize("who", ["gm", "operator"])
def test_a_copys_webhooks_wait_until_they_are_resumed(postgres, database, who):
    with Receiver(usual=Reply(500)) as receiver, Receiver(usual=Reply(410)) as gone:
        with Server(database_url=database, webhook_allow=LOOPBACK, env=QUICK) as server:
            gm = open_session(server)
            stopped, webhook = add_webhook(gm, gone), add_webhook(gm, receiver)
            note = gm.post("/notes", text="Waiting.")["action"]
            once(gm, webhook, status="retrying")
            once(gm, stopped, status="stopped")
        copy = new_database(postgres, copy_of=database)
        sql(copy, "UPDATE webhooks SET due_at = now()")
        receiver.requests.clear()
        receiver.usual = Reply()

        with Server(database_url=copy, webhook_allow=LOOPBACK, env=QUICK) as server:
            gm = gm.at(server)
            assert listed(gm, webhook)["status"] == "paused"
            assert "webhooks are paused" in gm.events()[-1]["text"]
            later = gm.post("/notes", text="Later.")["action"]
            eventually(lambda: not sql(copy, "SELECT FROM webhooks WHERE checked < $1", later))
            assert receiver.requests == []

            if who == "gm":
                gm.post(f"/webhooks/{webhook['id']}/resumption")
            else:
                assert server.run("resume-webhooks").stdout == "Resumed 1 webhook.\n"
            once(gm, webhook, status="active", lag=0)
            assert receiver.seqs == [note, later, later + 1]
            assert receiver.events[-1]["actor"] == {"gm": gm.id, "operator": "operator"}[who]
            assert listed(gm, stopped)["status"] == "stopped" and len(gone.requests) == 1
