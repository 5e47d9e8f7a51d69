import pytest

from tests.moves.playing import open_5e


@pytest.fixture
def gm(table):
    return open_5e(table)
