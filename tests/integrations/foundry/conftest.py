import shutil
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from pathlib import Path
from threading import Thread
from zipfile import ZipFile

import pytest

from tests.integrations.foundry.worlds import World


class _Quiet(SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


@pytest.fixture(scope="session")
def foundry(server, tmp_path_factory):
    """The address of the stand-in, on another origin, with the module installed from the server's manifest."""
    folder = shutil.copytree(Path(__file__).with_name("stand-in"), tmp_path_factory.mktemp("foundry") / "files")
    manifest = server.http.get("/integrations/foundry/module.json").json()
    ZipFile(BytesIO(server.http.get(manifest["download"]).content)).extractall(folder / "module")
    with ThreadingHTTPServer(("127.0.0.1", 0), partial(_Quiet, directory=folder)) as host:
        Thread(target=host.serve_forever, daemon=True).start()
        yield f"http://127.0.0.1:{host.server_port}"
        host.shutdown()


@pytest.fixture
def gm(table):
    return table("generic", table_dice="gm")


@pytest.fixture
def world(browser, foundry):
    """A script's error fails the test, and so does a token in anything that a client sent through Foundry."""
    page, errors = browser.new_page(), []
    page.on("pageerror", lambda error: errors.append(error.stack))
    page.on("console", lambda line: line.type == "error" and line.args and errors.append(line.text))
    page.goto(foundry)
    yield World(page)
    traffic = page.evaluate("JSON.stringify(server.traffic)")
    page.close()
    assert errors == []
    assert "rb_" not in traffic


@pytest.fixture
def mira(world, gm):
    """The GM's client, connected."""
    return world.open("mira").connect(gm)


@pytest.fixture
def ada(world, mira):
    return world.open("ada")
