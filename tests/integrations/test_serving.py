"""The plug-ins, as the server gives them."""

import subprocess

import pytest

from tests.clients.node import needs_node
from tests.support.plug_ins import PLUG_INS, addresses
from tests.support.seats import answer
from tests.support.servers import ROOT

MANIFESTS = {"foundry": "module.json", "owlbear": "manifest.json"}
MEDIA_TYPES = {"json": "application/json", "zip": "application/zip", "svg": "image/svg+xml", "html": "text/html"}


@pytest.fixture(scope="module", params=PLUG_INS)
def name(request):
    return request.param


def test_any_origin_may_load_all_that_a_manifest_names(server, name):
    for address in addresses(server.http, name):
        assert address.startswith(f"{server.url}/integrations/{name}/")
        found = server.http.get(address).raise_for_status()
        assert found.headers["access-control-allow-origin"] == "*"
        assert found.headers["content-type"].startswith(MEDIA_TYPES[address.rpartition(".")[2]])
        assert found.headers["content-security-policy"].endswith("frame-ancestors *")


@pytest.mark.parametrize("page", ["/", "/docs"])
def test_nobody_may_frame_the_servers_own_pages(server, page):
    assert server.http.get(page).headers["content-security-policy"].endswith("frame-ancestors 'none'")


@pytest.mark.parametrize(
    ("headers", "base"),
    [
        ({"Host": "[::1]:8000"}, "http://[::1]:8000"),
        ({"Host": "dice.example", "X-Forwarded-Proto": "HTTPS"}, "https://dice.example"),
        ({"X-Forwarded-Host": "a.example:81, b.example", "X-Forwarded-Proto": "https, http"}, "https://a.example:81"),
        ({"X-Forwarded-Host": "dice.example", "X-Forwarded-Prefix": "/games/log/"}, "http://dice.example/games/log"),
    ],
)
def test_addresses_are_those_that_the_proxy_was_asked_for(server, name, headers, base):
    folders = {address.rpartition("/")[0] for address in addresses(server.http, name, **headers)}
    assert folders == {f"{base}/integrations/{name}"}


def test_a_proxy_that_names_no_host_is_told_so(server, name):
    refused = server.http.get(f"/integrations/{name}/{MANIFESTS[name]}", headers={"X-Forwarded-Host": "https://a/"})
    assert "X-Forwarded-Host" in answer(refused, 422)["detail"]


def test_only_the_plug_ins_own_files_are_served(server, name):
    assert MANIFESTS[name] in answer(server.http.get(f"/integrations/{name}/package.json"), 404)["detail"]
    assert server.http.get(f"/integrations/{name}/..%2fpackage.json").status_code == 404


@needs_node
def test_the_bundle_of_owlbears_sdk_is_what_the_lock_file_gives(tmp_path):
    folder = ROOT / "integrations/owlbear"
    subprocess.run(["make", "--silent", "integrations/owlbear/node_modules/.package-lock.json"], cwd=ROOT, check=True)
    subprocess.run(["node", "bundle-sdk.js", tmp_path / "sdk.js"], cwd=folder, check=True)
    is_current = (tmp_path / "sdk.js").read_bytes() == (folder / "src/sdk.js").read_bytes()
    assert is_current, "run `npm run bundle-sdk` in integrations/owlbear"
