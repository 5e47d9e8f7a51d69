"""Clients are generated from the committed document, checked by their type checkers, and each plays a game."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.clients.node import needs_node
from tests.clients.tables import DOCUMENT_PATH, OPERATIONS
from tests.support.servers import ADMIN_KEY

HERE = Path(__file__).parent
PYTHON_GAME = [
    "refused: forbidden",
    "voided: 2",
    "void attack: 18 success",
    "void wound: 4",
    "hp: 10 first: ogre cap: 5",
    "imported: The Sunken Keep",
]


@pytest.fixture
def run(tmp_path):
    variables = os.environ | {"PATH": f"{Path(sys.executable).parent}:{os.environ['PATH']}"}

    def run(*command):
        done = subprocess.run(command, cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=600)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout.splitlines()

    return run


def generate(run, document):
    options = ["--meta", "none", "--output-path", "rollbook_api", "--fail-on-warning"]
    run("openapi-python-client", "generate", "--path", document, *options)


def test_python(server, table, tmp_path, run):
    shutil.copytree(HERE / "python", tmp_path, dirs_exist_ok=True)
    generate(run, DOCUMENT_PATH)
    assert {module.stem for module in tmp_path.glob("rollbook_api/api/*/[!_]*.py")} == {*OPERATIONS}
    run("mypy", "--strict", "--follow-imports=silent", "game.py", "later.py")

    assert run("python", "game.py", server.url, ADMIN_KEY) == PYTHON_GAME

    # A later server's page: today's, with a type of event and a system that the client has never heard of.
    gm = table()
    gm.create("ken")
    gm.rewind("reroll", gm.post("/rolls", notation="d6"))
    later = json.dumps(gm.get("/events", after=2)).replace('"dice.rolled"', '"dice.tossed"')
    (tmp_path / "page.json").write_text(later.replace('"system": "wtfm"', '"system": "chess"'))
    assert run("python", "later.py", "page.json") == [
        "CharacterCreated UnknownSheet",
        "UnknownEventData dice.tossed",
        "Ruled",
        "ActionRevised UnknownEventData UnknownEventData",
    ]


def test_python_reads_secrets_disputes_and_rewinds(server, tmp_path, run):
    shutil.copytree(HERE / "python", tmp_path, dirs_exist_ok=True)
    generate(run, DOCUMENT_PATH)
    assert run("python", "secrets_game.py", server.url, ADMIN_KEY) == [
        f"systems: {[each['id'] for each in server.http.get('/v1/systems').json()['items']]}",
        "Ada sees the hidden check: False",
        "Ada sees the hidden check: True",
        "Ada reads: 2 characters, sheets: 1, disputes ['rewound']",
        "GM reads: 2 characters, sheets: 2, disputes ['rewound']",
    ]


@needs_node
def test_typescript(server, tmp_path, run):
    shutil.copytree(HERE / "typescript", tmp_path, dirs_exist_ok=True, ignore=shutil.ignore_patterns("node_modules"))
    run("npm", "ci", "--ignore-scripts", "--prefer-offline", "--no-audit", "--no-fund")
    run("node_modules/.bin/openapi-typescript", DOCUMENT_PATH, "--output", "rollbook.d.ts")
    run("node_modules/.bin/tsc")

    assert run("node", "game.js", server.url, ADMIN_KEY) == [
        "refused: forbidden",
        "rejudged: 1",
        "check: first 1 great_failure",
        "check: second 1 great_failure",
        "wound: 1 health: 3",
        "wounds: 1",
    ]
