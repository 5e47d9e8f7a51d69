"""Each way of installing gives a whole server, with its plug-ins, on a machine that has no Node."""

import os
import shutil
import subprocess
import sys
from pathlib import Path
from zipfile import ZipFile

import pytest

from tests.support.installing import UV, uv
from tests.support.plug_ins import PLUG_INS, every_file
from tests.support.seats import open_session
from tests.support.servers import ROOT, Server


@pytest.fixture(scope="module")
def clone(tmp_path_factory):
    """A repository with this tree's files, but for those that git ignores."""
    folder = tmp_path_factory.mktemp("clone")
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).splitlines():
        if (ROOT / name).exists():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    script = "git init -q && git add . && git -c user.name=Test -c user.email=test@example.org commit -qm Test"
    subprocess.run(script, shell=True, cwd=folder, check=True)
    return folder


@pytest.fixture(autouse=True)
def no_node(tmp_path, monkeypatch):
    """Leaves every other program on PATH."""
    for folder in os.get_exec_path():
        for program in Path(folder).glob("*"):
            if program.name not in ("node", "nodejs", "npm", "npx") and not (tmp_path / program.name).is_symlink():
                (tmp_path / program.name).symlink_to(program)
    monkeypatch.setenv("PATH", str(tmp_path))
    assert not shutil.which("node")


def expect_whole(server):
    gm = open_session(server)
    gm.create("ken")
    gm.rewind("reroll", gm.play("checks", character="ken", skill="will"))
    for page in ("/", "/docs", "/swagger-ui/swagger-ui-bundle.js", "/openapi.json", "/client/index.js"):
        assert server.http.get(page).status_code == 200
    for name in PLUG_INS:
        assert any(file.endswith("client/follow.js") for file in every_file(server.http, name))
    return gm


def install_and_play(requirement, place):
    # The lock's versions, of only those packages that the wheel asks for.
    uv("export", "--frozen", "--no-hashes", "--no-emit-project", "--output-file", place / "locked.txt")
    uv("venv", "--python", sys.executable, place / "venv")
    uv("pip", "install", "--python", place / "venv", "--constraints", place / "locked.txt", requirement)
    with Server(program=str(place / "venv/bin/rollbook"), data_dir=place / "data", signing_key=None) as server:
        archive = expect_whole(server).archive().decode()
        assert server.run("verify", "-", "--rules", stdin=archive).returncode == 0


def test_a_wheel_from_the_files_that_docker_is_given(clone, place):
    context = place / "context"
    allowed = [line[1:] for line in (ROOT / ".dockerignore").read_text().splitlines() if line.startswith("!")]
    for path in (path for pattern in allowed for path in clone.glob(pattern)):
        copy = context / path.relative_to(clone)
        copy.parent.mkdir(parents=True, exist_ok=True)
        (shutil.copytree if path.is_dir() else shutil.copy)(path, copy)
    uv("build", context, "--wheel", "--out-dir", place)
    (wheel,) = place.glob("*.whl")

    sources = [file for folder in ("migrations", "schemas", "service") for file in (clone / folder).glob("*/**/*")]
    names = {"/".join(file.relative_to(clone).parts[1:]) for file in sources if file.is_file()}
    assert {"rollbook_migrations/0001_log.sql", "rollbook/web/index.html", "rollbook/py.typed"} <= names
    assert {f"rollbook/systems/generic/games/{game}.toml" for game in ("5e", "d100", "forged", "2d6")} <= names
    assert names <= set(ZipFile(wheel).namelist())
    install_and_play(wheel, place)


def test_a_git_url(clone, place):
    install_and_play(f"git+{clone.as_uri()}", place)


def test_make_serve(clone, place):
    subprocess.run(["git", "clone", "-q", clone, place / "source"], check=True)
    make = ["--silent", "--directory", place / "source", "serve", f"UV={shutil.which(UV)}", f"PYTHON={sys.executable}"]
    with Server(*make, program="make", data_dir=place / "data", signing_key=None) as server:
        expect_whole(server)
