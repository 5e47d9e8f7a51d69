from contextlib import ExitStack

import pytest

from tests.support.constants import changed
from tests.support.receivers import LOOPBACK, Receiver
from tests.support.seats import open_session
from tests.support.servers import Server, new_database, sql

QUICK = {"webhooks.deliveries.POLL_SECONDS": 0.05, "webhooks.delivery.FIRST_WAIT_SECONDS": 0.02}


@pytest.fixture(scope="module")
def sender(postgres):
    """A server that may post to loopback, and soon tries again."""
    with Server(database_url=new_database(postgres), webhook_allow=LOOPBACK, env=changed(QUICK)) as running:
        yield running


@pytest.fixture
def gm(sender, receive):
    yield open_session(sender)
    sql(sender.settings["database_url"], "DELETE FROM webhooks")  # while the receivers still hold their ports


@pytest.fixture
def receive():
    """Starts a `Receiver`."""
    with ExitStack() as stack:
        yield lambda *replies, **more: stack.enter_context(Receiver(*replies, **more))


@pytest.fixture
def serve(database, receive):
    """Starts a server like `sender` on the test's own database, with more constants changed. It stops first."""
    with ExitStack() as stack:

        def start(constants=None, env=None, **settings):
            settings = {"database_url": database, "webhook_allow": LOOPBACK} | settings
            return stack.enter_context(Server(env=changed(QUICK | (constants or {})) | (env or {}), **settings))

        yield start
