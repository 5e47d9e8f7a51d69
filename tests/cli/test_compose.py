"""A server with the defaults of `compose.yaml`, run without Docker. A loopback network stands in for Docker's."""

import re
from ipaddress import ip_address, ip_network

import pytest

from tests.cli.callers import is_limited
from tests.support.servers import ROOT, Server

DEFAULTS = dict(re.findall(r"^ +(\w+): \$\{\1:-(.*)\}$", (ROOT / "compose.yaml").read_text(), re.MULTILINE))
STAND_IN = "127.0.8.0/24"


@pytest.fixture(scope="module")
def composed(server):
    variables = DEFAULTS | {
        "FORWARDED_ALLOW_IPS": f"{DEFAULTS['FORWARDED_ALLOW_IPS']},{STAND_IN}",
        "ROLLBOOK_RATE_LIMIT": "1",
    }
    with Server(database_url=server.settings["database_url"], env=variables) as running:
        yield running


@pytest.mark.parametrize("gateway", ["172.17.0.1", "172.31.0.1", "192.168.0.1", "192.168.240.1"])
def test_a_proxy_on_any_of_dockers_default_networks_is_trusted(gateway):
    assert any(ip_address(gateway) in ip_network(network) for network in DEFAULTS["FORWARDED_ALLOW_IPS"].split(","))


def test_only_a_trusted_proxy_may_name_the_caller(composed):
    proxy, stranger = "127.0.8.1", "127.0.0.1"
    assert any(is_limited(composed.url, proxy, "203.0.113.5") for _ in range(200))
    assert not is_limited(composed.url, proxy, "203.0.113.6")
    assert not is_limited(composed.url, stranger, "203.0.113.5")
    assert any(is_limited(composed.url, stranger, f"198.51.100.{nth}") for nth in range(200))
