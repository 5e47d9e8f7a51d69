import pytest
from playwright.sync_api import expect

from tests.web.windows import PATIENCE_MS, Window

expect.set_options(timeout=PATIENCE_MS)


@pytest.fixture
def window(browser):
    """Opens a seat or an address in a browser of its own. Any script error or breach of the policy fails the test."""
    opened = []

    def open_window(where, **options):
        opened.append(Window(browser, where, **options))
        return opened[-1]

    yield open_window
    for each in opened:
        each.page.context.close()
    assert [error for each in opened for error in each.errors] == []


@pytest.fixture
def party(table):
    """The GM of a 5e game, in which `party.ada` plays Ilse against an ogre and a troll."""
    gm = table("generic", options={"game": "5e"})
    gm.ada = gm.invite()
    sword = {"bonus": "@{str mod} + @proficiency", "damage": "1d8 + @{str mod}", "kind": "slashing"}
    fire = {"dc": 15, "damage": "2d6", "kind": "fire", "slot": "slots 3"}
    gm.ada.create(
        "ilse",
        stats=[{"name": "str", "value": 16}],
        tracks=[{"name": "hp", "max": 20}, {"name": "slots 3", "max": 2}],
        moves=[
            {"name": "Longsword", "move": "Attack", "inputs": sword},
            {"name": "Fireball", "move": "area", "inputs": fire},
        ],
    )
    gm.ogre = gm.create("ogre", stats=[{"name": "ac", "value": 15}], tracks=[{"name": "hp", "max": 59}])
    gm.create("troll", stats=[], tracks=[{"name": "hp", "max": 84}])
    return gm
