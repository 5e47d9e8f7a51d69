"""The Python client installs without the server, and runs its manual's bot."""

import re
import subprocess
import sys

import pytest

from tests.support.installing import uv
from tests.support.servers import ROOT, environment

PACKAGE = ROOT / "integrations/python"
EXAMPLE = re.compile(r"^```python\n(.*?)^```\n\n```text\n(.*?)^```$", re.DOTALL | re.MULTILINE)
EVERY_MODULE = """
import importlib.util, pkgutil, rollbook_client
assert len([__import__(each.name) for each in pkgutil.walk_packages(rollbook_client.__path__, "rollbook_client.")]) > 20
assert not any(map(importlib.util.find_spec, ["rollbook", "rollbook_schemas", "litestar", "asyncpg"]))
"""


@pytest.mark.long
def test_the_manuals_bot_rolls_and_hears_of_a_rewind(table, tmp_path):
    uv("build", PACKAGE, "--out-dir", tmp_path)  # an sdist, and the wheel from that
    uv("venv", "--python", sys.executable, tmp_path / "venv")
    uv("pip", "install", "--python", tmp_path / "venv", *tmp_path.glob("*.whl"))
    python = tmp_path / "venv/bin/python"
    subprocess.run([python, "-c", EVERY_MODULE], cwd=tmp_path, check=True)

    gm = table()
    [(script, expected)] = EXAMPLE.findall((PACKAGE / "README.md").read_text())
    assert len(script.splitlines()) <= 20
    (tmp_path / "bot.py").write_text(script.replace("http://127.0.0.1:8000", gm.server.url))
    command = ["timeout", "60", python, "bot.py"]
    with subprocess.Popen(command, cwd=tmp_path, env=environment(token=gm.token), stdout=subprocess.PIPE) as bot:
        printed = bot.stdout.readline()
        gm.rewind("void", gm.events(external_id="message:91")[0])
        printed += bot.stdout.readline()
        bot.terminate()
    assert re.fullmatch(r"\d+".join(map(re.escape, expected.split("…"))), printed.decode())
