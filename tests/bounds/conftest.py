import pytest

from tests.support.constants import changed
from tests.support.servers import Server

KIB = 1024
SMALL = {
    "limits.PAGE_BYTES": 100 * KIB,
    "limits.SHEETS_BYTES": 20 * KIB,
    "limits.ACTIONS_PER_REWIND": 10,
    "limits.REWIND_BYTES": 200 * KIB,
    "limits.HELD_EVENTS_BYTES": 1024 * KIB,
    "limits.BODY_BYTES_PER_SESSION": 100 * KIB,
    "limits.DOWNLOADS_PER_SESSION": 2,
    "limits.READS_PER_MEMBER": 1,
    "limits.UNSENT_BYTES_PER_SESSION": 400 * KIB,
    "limits.REQUESTS_PER_SESSION": 20,
    "limits.WAITING_IMPORTS": 8,
    "limits.CACHE_BYTES": 8 * KIB,
}


@pytest.fixture(scope="package")
def cramped(server):
    """A server whose limits are soon reached, on the shared database."""
    with Server(env=changed(SMALL), **server.settings | {"port": 0}) as running:
        yield running
