"""How a tabletop's own roll compares with its formula."""

import pytest

from rollbook.dice.reported import compare
from rollbook_schemas.reported import ReportedDie, ReportRoll
from tests.dice.table import refusal, roll


def reported(formula, total, sides, faces):
    return ReportRoll(formula, tuple(ReportedDie(sides, face) for face in faces), total)


@pytest.mark.parametrize(
    ("formula", "sides", "faces", "total", "checked"),
    [
        ("2d20adv + 5", 20, [4, 17], 22, "agrees"),
        ("2d20dis + 5", 20, [4, 17], 9, "agrees"),
        ("3d20adv2", 20, [4, 17, 19], 19, "agrees"),
        ("2d20min10adv", 20, [4, 7], 10, "agrees"),
        ("2d20r1=1adv", 20, [1, 7, 12], 12, "agrees"),
        ("2d20r1=1adv", 20, [1, 7], 7, "agrees"),
        ("2d20advr1=1", 20, [1, 7], 7, "agrees"),
        ("4d6adv", 6, [6, 1, 4, 4], 8, "agrees"),
        ("2d6adv", 6, [6, 1, 4, 4], 8, "agrees"),
        ("2d20adv", 20, [4, 17], 21, "differs"),
        ("2d20adv", 20, [4, 17], 4, "differs"),
        ("1d6 - (1d6)", 6, [2, 5], 3, "agrees"),
        ("1d6 - (1d6)", 6, [2, 5], -3, "agrees"),
        ("1d6 - (1d6)", 6, [2, 5], 7, "differs"),
        ("1d6 - max(1d6x, 2)", 6, [6, 1, 4], -3, "agrees"),
        ("1d6 - 1d6", 6, [2, 5], 3, "differs"),
        ("{(2 * (1d6 + 4))[slashing],1d6[persistent,fire]}", 6, [3, 5], 14, "agrees"),
        ("{1d6[bleed]}", 6, [3], 0, "agrees"),
        ("{1d6[persistent,fire]}", 6, [3], 3, "agrees"),
        ("{(1d6 - 3)[cold]}", 6, [1], 1, "agrees"),
        ("{(1d6 / 2)[cold],(1d6 / 2)[fire]}", 6, [3, 5], 3, "agrees"),
        ("{(1d6 - 3)[cold],1d6[fire]}", 6, [1, 5], 5, "agrees"),
        ("{(1d6 - 3)[cold],1d6[fire]}", 6, [1, 5], 4, "differs"),
        ("{1d6[cold]}", 6, [3], 4, "differs"),
        ("1d6 + 4 slashing", 6, [3], 7, "agrees"),
        ("1d6 persistent fire", 6, [3], 0, "unread"),
        ("1d6 - 3 bludgeoning", 6, [1], 1, "unread"),
        ("1d6 + 4 slashing + 1d6 persistent fire", 6, [3, 5], 7, "unread"),
        ("1d6 # fire", 6, [3], 0, "differs"),
    ],
)
def test_foundrys_rolls(formula, sides, faces, total, checked):
    assert compare(reported(formula, total, sides, faces), "foundry").checked == checked


@pytest.mark.parametrize(
    ("text", "faces", "total"),
    [("2d10cs<(1d6+3)", [3, 8, 4], 1), ("3d6kh2cs>=(1d4) + 1", [2, 3, 5, 2], 3), ("2d6cs=(1d6)", [2, 3, 3], 1)],
)
def test_foundry_counts_against_a_rolled_target(text, faces, total):
    assert roll(text, faces, "foundry").total == total


@pytest.mark.parametrize(
    ("text", "total"), [("1d20+5 dis", 9), ("!r d20+5 stealth ADV", 22), ("1d20 adv + 5", 22), ("1d20 adv # dis", 17)]
)
def test_avrae_reads_advantage_among_the_words(text, total):
    assert roll(text, [4, 17], "avrae").total == total


@pytest.mark.parametrize("text", ["5+1d20 adv", "1d20 adv dis", "1d20+5 with advantage"])
def test_avrae_refuses_advantage_that_it_would_not_apply(text):
    assert "would only be a label" in refusal(text, "avrae").detail
