"""The manual's nginx block, run as it is written but for its ports, at the root and under a path."""

import os
import re
import shutil
import socket
import subprocess
from http.client import HTTPConnection
from types import SimpleNamespace

import httpx
import pytest

from rollbook import limits
from tests.cli.callers import is_limited
from tests.support.plug_ins import PLUG_INS, addresses
from tests.support.seats import OPERATOR, Seat, answer, open_session
from tests.support.servers import RATE_LIMIT, ROOT, Server, eventually, reserve_port

(BLOCK,) = re.findall(r"```nginx\n(.*?)```", (ROOT / "docs/operating.md").read_text(), re.DOTALL)
TEMPORARY = ("client_body", "proxy", "fastcgi", "uwsgi", "scgi")


def is_listening(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) == 0


@pytest.fixture(scope="module")
def behind(server):
    with Server(database_url=server.settings["database_url"]) as running:
        yield running


@pytest.fixture(scope="module", params=["", "/rollbook"], ids=["root", "path"])
def proxy(request, behind, tmp_path_factory):
    program = shutil.which("nginx") or shutil.which("nginx", path="/usr/sbin")
    if not program:
        assert not os.environ.get("CI"), "CI must not skip the nginx test"
        pytest.skip("no nginx on PATH")
    prefix, folder = request.param, tmp_path_factory.mktemp("nginx")
    reserved = reserve_port()
    port = reserved.getsockname()[1]
    assert re.findall("listen (.*?);", BLOCK) == ["80", "[::]:80"] and "http://127.0.0.1:8000" in BLOCK
    # A machine may have no IPv6.
    block = BLOCK.replace("listen 80;", f"listen 127.0.0.1:{port};").replace("listen [::]:80;", "")
    block = re.sub(
        "(location|X-Forwarded-Prefix) /", rf"\1 {prefix}/", block.replace("http://127.0.0.1:8000", behind.url)
    )
    paths = "".join(f"{kind}_temp_path {folder}/{kind};" for kind in TEMPORARY)
    (folder / "nginx.conf").write_text(
        f"daemon off; master_process off; pid {folder}/pid; error_log {folder}/error.log; events {{}}\n"
        f"http {{ access_log {folder}/access.log; {paths}\n{block} }}"
    )
    url = f"http://127.0.0.1:{port}{prefix}"
    command = [program, "-p", folder, "-c", folder / "nginx.conf", "-e", folder / "error.log"]
    with reserved, subprocess.Popen(command) as nginx, httpx.Client(base_url=url, timeout=30, trust_env=False) as http:
        try:
            eventually(lambda: is_listening(port))
            yield SimpleNamespace(http=http, url=url, port=port, prefix=prefix, folder=folder)
        finally:
            nginx.kill()


def test_location_leads_to_what_was_made(proxy):
    opened = proxy.http.post("/v1/sessions", json={"name": "Keep", "system": "wtfm"}, headers=OPERATOR)
    gm = Seat.opened(proxy, answer(opened, 201))
    for made in (opened, gm.request("POST", "/rolls", json={"notation": "d20"})):
        found = proxy.http.get(made.url.join(made.headers["location"]), headers={"Authorization": f"Bearer {gm.token}"})
        assert found.status_code == 200


def test_the_plug_ins_are_found_through_the_proxy(proxy):
    for name in PLUG_INS:
        for address in addresses(proxy.http, name):
            assert address.startswith(f"{proxy.url}/integrations/{name}/")
            assert proxy.http.get(address).status_code == 200


def test_the_reference_page_calls_through_the_proxy(proxy, browser):
    page = browser.new_page()
    page.goto(f"{proxy.url}/docs")
    operation = page.locator("#operations-Systems-check_dice")
    operation.locator(".opblock-summary-control").click(timeout=60_000)
    with page.expect_response("**/v1/dice-checks") as called:
        operation.get_by_role("button", name="Execute").click()
    assert (called.value.url, called.value.status) == (f"{proxy.url}/v1/dice-checks", 200)
    page.close()


@pytest.mark.parametrize("path", ["/metrics", "/metrics/", "//metrics", "/%6detrics", "/%2fmetrics", "/x/../metrics"])
def test_metrics_are_not_served(proxy, path):
    connection = HTTPConnection("127.0.0.1", proxy.port, timeout=30)  # httpx would tidy the path
    connection.request("GET", proxy.prefix + path)
    assert connection.getresponse().status == 404
    connection.close()


def test_a_body_is_refused_before_it_is_stored_and_an_archive_may_be_large(proxy):
    with socket.create_connection(("127.0.0.1", proxy.port), timeout=30) as upload:
        head = f"POST {proxy.prefix}/v1/dice-checks HTTP/1.1\r\nHost: r\r\nContent-Length: {limits.ARCHIVE_BYTES}"
        upload.sendall(f"{head}\r\n\r\n{{".encode())
        assert upload.recv(12) == b"HTTP/1.1 413"
    large = proxy.http.post("/v1/archives", content=b"no archive\n" * 200_000, headers=OPERATOR)
    assert answer(large, 422)["code"] == "invalid_archive"


def test_the_rate_limit_goes_by_the_callers_own_address(proxy, behind):
    behind.stop()
    behind.settings["rate_limit"] = 1
    try:
        behind.start()
        assert any(is_limited(proxy.url, "127.0.0.7", f"203.0.113.{nth}") for nth in range(200))
        assert not is_limited(proxy.url, "127.0.0.8", "127.0.0.7")
    finally:
        behind.stop()
        behind.settings["rate_limit"] = RATE_LIMIT
        behind.start()


def test_a_stream_is_live_and_its_ticket_is_never_logged(proxy, behind):
    gm = open_session(proxy)
    ticket = {"ticket": gm.post("/stream-tickets")["ticket"]}
    with proxy.http.stream("GET", f"{gm.path}/stream", params=ticket) as stream:
        note = gm.post("/notes", text="Live.")
        assert next(line for line in stream.iter_lines() if line.startswith("id:")) == f"id: {note['action']}"
    behind.stop()
    try:
        assert proxy.http.get(f"{gm.path}/stream", params=ticket).status_code == 502
    finally:
        behind.start()
    assert ticket["ticket"] not in "".join(log.read_text() for log in proxy.folder.glob("*.log"))
