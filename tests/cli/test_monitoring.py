import socket
from contextlib import ExitStack

import psutil
import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.seats import OPERATOR, open_session
from tests.support.servers import ADMIN_KEY, SIGNING_KEY, Server, eventually, new_database

ANEW = {"Connection": "close"}  # so that any worker may get the next request


@pytest.fixture(scope="module")
def workers(postgres):
    with Server(database_url=new_database(postgres), workers=2) as running:
        yield running


def metric(server, name, **labels):
    families = text_string_to_metric_families(server.http.get("/metrics", headers=ANEW).text)
    samples = (sample for family in families for sample in family.samples)
    return sum(sample.value for sample in samples if sample.name == name and sample.labels == labels)


def test_metrics_sum_the_requests_of_every_worker(workers):
    ids = []

    def both_have_answered():
        ids.append(workers.http.get("/v1/keys", headers=ANEW).headers["x-request-id"])
        return len({id_.split("-")[0] for id_ in ids}) == 2  # an id begins with its worker's mark

    eventually(both_have_answered)
    eventually(lambda: metric(workers, "rollbook_request_seconds_count", operation="list_keys") == len(ids))
    for _ in range(6):
        assert metric(workers, "rollbook_requests_total", operation="list_keys", status="200") == len(ids)


@pytest.mark.long
def test_open_streams_are_counted_and_a_killed_workers_are_not(workers):
    gm = open_session(workers)
    with ExitStack() as streams:
        for _ in range(3):
            headers = {"Authorization": f"Bearer {gm.token}"}
            streams.enter_context(workers.http.stream("GET", f"{gm.path}/stream", headers=headers))
        assert metric(workers, "rollbook_open_streams") == 3

        children = psutil.Process(workers.process.pid).children()
        serving = [child for child in children if "--multiprocessing-fork" in child.cmdline()]
        for child in serving:
            child.kill()
        psutil.wait_procs(serving, 30)
        assert metric(workers, "rollbook_open_streams") == 0


def test_logs_are_json_lines_with_a_request_id_and_no_secret(workers):
    gm = open_session(workers)
    ticket = gm.request("POST", "/stream-tickets").json()["ticket"]
    with workers.http.stream("GET", f"{gm.path}/stream", params={"ticket": ticket}) as stream:
        assert stream.status_code == 200
    workers.http.get("/v1/sessions", headers=OPERATOR)
    workers.http.get(f"/v1/sessions/{gm.token}")
    workers.http.get(f"{gm.path}/stream&ticket={ticket}")
    with socket.create_connection(("127.0.0.1", workers.settings["port"])) as raw:
        raw.sendall(f"no HTTP {gm.token}\r\n\r\n".encode())
        assert raw.recv(20).startswith(b"HTTP/1.1 400")
    request_id = gm.request("POST", "/notes", json={"text": "the butler did it"}).headers["x-request-id"]

    (line,) = eventually(lambda: [line for line in workers.log_lines if line.get("request_id") == request_id])
    assert line.items() >= {"method": "POST", "path": f"{gm.path}/notes", "status": 201, "member": gm.id}.items()
    for secret in (gm.token[-48:], ticket[-64:], ADMIN_KEY, SIGNING_KEY, "butler"):
        assert secret not in workers.log


@pytest.mark.long
def test_metrics_keep_clear_of_temporary_files_but_need_no_data_folder(server, tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    (tmp_path / "a file").touch()
    settings = {"database_url": server.settings["database_url"], "workers": 2, "env": {"TMPDIR": str(temporary)}}
    for data_dir, used in ((tmp_path / "data", tmp_path / "data"), (tmp_path / "a file/data", temporary)):
        with Server(data_dir=data_dir, **settings) as running:
            running.http.get("/v1/keys")
            eventually(lambda: metric(running, "rollbook_requests_total", operation="list_keys", status="200") == 1)
            assert [folder.parent for folder in tmp_path.glob("*/rollbook-metrics-*")] == [used]
        assert not list(used.iterdir())
