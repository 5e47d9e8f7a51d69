"""The real release 1.0.0, installed from git history with the dependencies that it locked."""

import os
import shutil
import subprocess
import sys
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pytest

from tests.support.servers import ROOT, Server, rollbook

COMMIT = "20c2a5f"
QUICK = {"PYTHONDONTWRITEBYTECODE": ""}  # or each start would compile every dependency again


@dataclass(frozen=True)
class Release:
    source: Path

    def server(self, env=None, **settings):
        """With no rate limit, which was its default."""
        return Server(program=self.source / ".venv/bin/rollbook", env=QUICK | (env or {}), rate_limit=None, **settings)

    def run(self, *arguments, **more):
        return rollbook(*arguments, program=self.source / ".venv/bin/rollbook", env=QUICK, **more)

    def python(self, code):
        """What the code prints."""
        return subprocess.check_output([self.source / ".venv/bin/python", "-c", code], cwd=self.source, text=True)


def first_release(tmp_path_factory):
    """Installs it once for each test process."""
    if subprocess.run(["git", "cat-file", "-e", f"{COMMIT}^{{commit}}"], cwd=ROOT, capture_output=True).returncode:
        assert not os.environ.get("CI"), "CI must not skip the upgrade tests: fetch the whole history"
        pytest.skip(f"release 1.0.0 is commit {COMMIT}, which this checkout lacks: fetch the whole history")
    return installed(tmp_path_factory.getbasetemp() / "rollbook-1.0.0")


@cache
def installed(source):
    source.mkdir(exist_ok=True)
    files = subprocess.check_output(["git", "archive", COMMIT], cwd=ROOT)
    subprocess.run(["tar", "-x"], input=files, cwd=source, check=True)

    # In an environment of its own, so that neither today's code nor today's dependencies can stand in for it.
    uv = shutil.which("uv", path=ROOT / ".tools/bin") or "uv"
    install = [uv, "sync", "--quiet", "--frozen", "--no-dev", "--no-editable", "--python", sys.executable]
    subprocess.run(install, cwd=source, env=os.environ | {"UV_PROJECT_ENVIRONMENT": ".venv"}, check=True)

    release = Release(source)
    for package in ("rollbook", "rollbook_schemas", "rollbook_migrations"):
        assert Path(release.python(f"import {package}; print({package}.__file__)")).is_relative_to(source)
    return release
