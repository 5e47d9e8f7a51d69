"""Reading and checking a game's definition."""

import json
import random
import re
from contextlib import suppress

import msgspec
import pytest
from click.testing import CliRunner

from rollbook.cli import cli
from rollbook.dice.drawn import ExtremeFaces
from rollbook.errors import Refusal
from rollbook.proof.chain import canonical
from rollbook.systems.generic.moves.definitions import check_game, read_game, shipped
from rollbook_schemas.games import CheckGame
from tests.moves.playing import Table
from tests.support.seats import OPERATOR, answer
from tests.support.servers import ROOT
from tests.systems.game import refused

ROLL = {"do": "roll", "name": "roll", "dice": "2d6"}


def game(*steps, move=None, **more):
    moves = [{"name": "try", "steps": list(steps)} | (move or {})]
    return {
        "name": "Test",
        "health": "hp",
        "stats": [{"name": "wits"}],
        "tracks": [{"name": "hp", "max": 9}],
        "moves": moves,
    } | more


def let(be):
    return {"do": "let", "name": "total", "be": be}


@pytest.mark.parametrize(
    ("expression", "value"),
    [
        ("-7 / 2", -4),
        ("7 % 4 + 1 / 0", 3),
        ("1 < @WITS <= 3 AND NOT has('prone')", 1),
        ("@{Ясный ум} * 2 if @hp ≥ @hp.max else 0", 10),
        ("max(1, @wits, 2) \u2212 abs(-1)", 2),
        ("1000000000 * 1000000000", 1_000_000_000),
        ("@mood in (\u2018calm\u2019, 'glad')", 1),
    ],
)
def test_an_expression(expression, value):
    stats = [{"name": "wits", "default": 3}, {"name": "ясный ум", "derived": "@wits + 2"}]
    table = Table(game(let(expression), stats=stats, move={"inputs": [{"name": "mood", "type": "text"}]}))
    table.hero("jo")
    assert table.move("jo", "try", mood="Calm").total == value


@pytest.mark.parametrize(
    ("wrong", "words"),
    [
        (game(let("@witz")), "In the move 'try', `steps[0].be`: `@witz` is no input"),
        (game(let("1d6 + 1")), "Dice go into a `roll` step"),
        (game(let("@wits = 1")), "Write `==`"),
        (game(let("@wits && 1")), "Write `and`"),
        (game(ROLL | {"plus": ["2 if has('calm') else 0"]}), "'roll', `plus`: `if has('calm') else 0` is no part"),
        (game(ROLL | {"tag": "hit"}, conditions=[{"name": "c", "adds": "1", "to": ["hitt"]}]), "Did you mean 'hit'?"),
        (game(let("__import__('os')")), "there is no function `__import__`"),
        (game(let("(1).real")), "only whole numbers"),
        (game(let("9 ** 9 ** 9")), "only whole numbers"),
        (game(let("-" * 499 + "1")), "`steps[0].be`"),
        (game(let("(" * 240 + "1" + ")" * 240)), "can't be read"),
        (game(let("@target.hp")), "can read a target"),
        (game(let("natural(@wits)")), "is no earlier roll"),
        (game(ROLL | {"dice": "2d"}), "`steps[0].dice`"),
        (game(ROLL | {"who": "target"}), "there are no targets here"),
        (game(ROLL | {"dise": "2d6"}), "In the move 'try': "),
        (game({"do": "dance"}), "In the move 'try': "),
        (game({"do": "change", "track": "hpp", "by": 1}), "Did you mean 'hp'?"),
        (game({"do": "add", "condition": "[name]"}), "there is no such input"),
        (game({"do": "outcome", "outcomes": [{"name": "a", "if": 1}]}), "but the last"),
        (game({"do": "outcome", "outcomes": [{"name": "hit"}]}, let("@outcome == 'hti'")), "is never 'hti'"),
        (game(move={"targets": "one", "requires": [{"that": "@target.hp", "otherwise": "no"}]}), "`requires`"),
        (game(move={"inputs": [{"name": "n", "min": 1}]}), "the input `n` or its `default`"),
        (game(move={"follows": ["other"]}), "no move 'other' comes before"),
        (game(tracks=[{"name": "hp", "on_loss": [ROLL]}]), "In the track 'hp', `on_loss[0]`"),
        (game(tracks=[{"name": "hp"}, {"name": "Wits"}]), "is named twice"),
        (game(stats=[{"name": "a", "derived": "@b"}, {"name": "b", "derived": "@a"}]), "In the stat 'a', `derived`"),
        (
            game(
                {"do": "run", "procedure": "p"}, procedures=[{"name": "p", "steps": [{"do": "run", "procedure": "p"}]}]
            ),
            "runs another procedure",
        ),
        (game(*[{"do": "run", "procedure": "p"}] * 2, procedures=[{"name": "p", "steps": [ROLL] * 26}]), "52 steps"),
        (game(moves=[{"name": str(n), "steps": [let("1" + " " * 499)] * 50} for n in range(3)]), "may have 65,536"),
        ("5ee", "Did you mean '5e'?"),
        ('name = "x"\nmoves = [', "not valid TOML"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ('name = "\\u0000"\nmoves = [{name = "a", steps = []}]', "NUL"),
        (7, "In the game"),
    ],
)
def test_a_fault_is_named_with_its_place(wrong, words):
    with refused(re.escape(words)):
        read_game(wrong)


def test_a_wrong_game_opens_no_session(server):
    body = {"name": "Keep", "system": "generic", "options": {"game": game(let("@witz"))}}
    assert answer(server.http.post("/v1/sessions", json=body, headers=OPERATOR), 422)["field"] == "options.game"


def test_the_work_of_a_move_has_a_limit():
    table = Table(game(*[ROLL | {"who": "target", "dice": "1"}] * 50, move={"targets": "any"}))
    for number in range(20):
        table.hero(f"n{number}")
    with refused("too many steps"):
        table.move("n0", "try", on=[f"n{number}" for number in range(20)])


@pytest.mark.parametrize("name", shipped())
def test_a_shipped_game_is_credited_and_reads_the_same_as_data_and_as_text(name):
    read = read_game(name)
    renamed = msgspec.structs.replace(read, name="Ours")
    assert read.credit and read_game(json.loads(msgspec.json.encode(read))) == read
    assert read_game(check_game(CheckGame(renamed)).text) == renamed


def test_no_python_names_a_shipped_game():
    sources = "".join(file.read_text() for folder in ("service", "schemas") for file in (ROOT / folder).rglob("*.py"))
    assert [name for name in ("5e", "forged") if f'"{name}"' in sources] == []


@pytest.mark.parametrize("seed", range(3))
def test_no_change_to_a_game_does_worse_than_be_refused(seed):
    chance, played = random.Random(seed), 0
    for _ in range(60):
        text = chance.choice([shipped()[name] for name in ("d100", "forged", "2d6")])
        words = list(re.finditer(r'@\w+|\b\d+\b|"[^"\n]*"', text))
        old, new = chance.sample(words, 2)
        with suppress(Refusal):
            table = Table(text[: old.start()] + new[0] + text[old.end() :])
            table.hero("jo")
            for rule in table.state.options.game.moves:
                with suppress(Refusal):
                    dice = ExtremeFaces(highest=chance.random() < 0.5)
                    for line in table.play("moves", character="jo", move=rule.name, drawing=dice):
                        assert msgspec.json.decode(canonical(line.data), type=type(line.data)) == line.data
                    played += 1
    assert played > 20


@pytest.mark.parametrize("saved", [str.encode, lambda text: text.replace("\n", "\r\n").encode("utf-8-sig")])
def test_check_game_reads_a_file_as_editors_save_it(tmp_path, saved):
    (file := tmp_path / "game.toml").write_bytes(saved(shipped()["2d6"]))
    assert CliRunner().invoke(cli, ["check-game", str(file)]).output.startswith("2d6 moves has no fault")
    file.write_bytes(saved(shipped()["2d6"].replace("@forward", "@froward")))
    assert "Did you mean 'forward'?" in str(CliRunner().invoke(cli, ["check-game", str(file)]).exception)
    file.write_text(shipped()["2d6"], encoding="utf-16")
    assert "not UTF-8" in str(CliRunner().invoke(cli, ["check-game", str(file)]).exception)


@pytest.mark.parametrize("dice", ["1d(@r - 1)", "1 / (@r - 1)", "(1999 - @r * 999)d1"])
def test_no_move_is_refused_once_a_die_has_fallen(dice):
    table = Table(game(ROLL | {"name": "r", "dice": "1d2"}, ROLL | {"name": "q", "dice": dice}))
    table.hero("jo")
    [line] = table.play("moves", character="jo", move="try", drawing=ExtremeFaces(highest=False))
    assert [each.total for each in line.data.rolls] == [1, 0] and "since it can't be rolled" in line.text


def test_a_games_health_is_the_sessions(table):
    gm = table("generic", options={"game": "d100"})
    assert (
        "wound the track 'hp'" in answer(gm.request("PATCH", "", json={"options": {"health": "sanity"}}), 422)["detail"]
    )
