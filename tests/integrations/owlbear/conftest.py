import pytest
from playwright.sync_api import expect

from tests.integrations.owlbear.rooms import Room
from tests.integrations.owlbear.tabs import Tab
from tests.web.windows import PATIENCE_MS

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def room():
    with Room() as running:
        yield running


@pytest.fixture
def tab(browser, room, server):
    """Opens the room on a device of its own, or `beside` another tab. Any script error fails the test."""
    opened = []

    def open_tab(name, *, beside=None, room=room, server=server, **options):
        context = beside.page.context if beside else browser.new_context(viewport={"width": 1100, "height": 720})
        opened.append(Tab(context, room, server, name, **options))
        return opened[-1]

    yield open_tab
    for context in {each.page.context for each in opened}:
        context.close()
    assert [error for each in opened for error in each.errors] == []
