import os
import shutil
import tempfile
from functools import partial
from pathlib import Path

import pytest
from hypothesis import settings
from playwright.sync_api import sync_playwright

from rollbook.embedded import EmbeddedPostgres

pytest.register_assert_rewrite("tests.support")

from tests.support.seats import open_session  # noqa: E402
from tests.support.servers import Server, new_database  # noqa: E402

BROWSERS = ("chromium", "chromium-browser", "google-chrome")

# Left to `make test-all`, beside the tests that use a browser or an earlier release, or are marked `long`.
LONG = (
    "tests/cli/test_commands.py",
    "tests/cli/test_compose.py",
    "tests/cli/test_connections.py",
    "tests/cli/test_mistakes.py",
    "tests/cli/test_monitoring.py",
    "tests/cli/test_nginx.py",
    "tests/cli/test_wheel.py",
    "tests/clients/javascript/test_package.py",
    "tests/clients/test_fuzzing.py",
    "tests/clients/test_generated_clients.py",
    "tests/embedded/",
    "tests/examples/test_bot.py",
    "tests/examples/test_rulebook.py",
    "tests/faults/",
    "tests/integrations/",
    "tests/plugins/test_faulty_rules.py",
    "tests/plugins/test_generic_id.py",
    "tests/plugins/test_upgraded_rules.py",
    "tests/promises/test_stored_data_opens.py",
    "tests/promises/test_upgrade.py",
    "tests/proof/test_large_imports.py",
    "tests/store/test_deployments.py",
    "tests/store/test_hosted.py",
    "tests/store/test_rebuild.py",
    "tests/web/",
    "tests/webhooks/test_connections.py",
    "tests/webhooks/test_faults.py",
)

settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")


@pytest.hookimpl(tryfirst=True)  # before `-m` selects
def pytest_collection_modifyitems(items):
    for item in items:
        if item.nodeid.startswith(LONG) or {"browser", "release"} & {*item.fixturenames}:
            item.add_marker("long")


@pytest.fixture(scope="session")
def postgres():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o711)  # as root, Postgres runs as another user
        with EmbeddedPostgres(Path(folder)) as embedded:
            yield embedded.url


@pytest.fixture
def database(postgres):
    """The URL of an empty database."""
    return new_database(postgres)


@pytest.fixture(scope="session")
def server(postgres):
    """Shared by the tests that only play on it."""
    with Server(database_url=new_database(postgres)) as running:
        yield running


@pytest.fixture(scope="session")
def twin(server):
    """A second server, of two workers, on the same database."""
    with Server(database_url=server.settings["database_url"], workers=2) as running:
        yield running


@pytest.fixture(scope="session")
def keyless(postgres):
    """A server with no operator key, on which anybody may open a session."""
    with Server(database_url=new_database(postgres), admin_key=None) as running:
        yield running


@pytest.fixture
def table(server):
    """Opens a session of the given system, and gives its GM's seat."""
    return partial(open_session, server)


@pytest.fixture(scope="module")
def browser():
    """Chromium, for one module only: while Playwright runs, no other test could start an event loop."""
    found = os.environ.get("CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if not found:
        assert not os.environ.get("CI"), "CI must not skip the browser tests"
        pytest.skip("no Chromium on PATH: install one, or set CHROMIUM")
    quiet = ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update"]
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=found, args=quiet)
