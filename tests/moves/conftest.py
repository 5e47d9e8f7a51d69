import pytest


@pytest.fixture
def gm(table):
    """The GM of a 5e game, in which `gm.ada` plays Ilse against an ogre."""
    gm = table("generic", options={"game": "5e"})
    gm.ada = gm.invite()
    sword = {"bonus": "@{str mod} + @proficiency", "damage": "1d8 + @{str mod}", "kind": "slashing"}
    saved = [{"name": "Longsword", "move": "attack", "inputs": sword}]
    gm.ada.create("ilse", stats=[{"name": "str", "value": 16}], tracks=[{"name": "hp", "max": 20}], moves=saved)
    gm.ogre = gm.create("ogre", stats=[{"name": "ac", "value": 15}], tracks=[{"name": "hp", "max": 59}])
    return gm
