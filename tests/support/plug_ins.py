"""The tabletops' plug-ins, as a GM finds them."""

import os
import shutil
import subprocess

import pytest

from tests.support.servers import ROOT

PLUG_INS = sorted(lock.parent.name for lock in ROOT.glob("integrations/*/package-lock.json"))


def build(name):
    """After `make test-all` has built it, this finds nothing to do."""
    if not shutil.which("npm") and not os.environ.get("CI"):
        pytest.skip("no Node and npm on PATH")
    subprocess.run(["make", "--silent", f"integrations/{name}/dist"], cwd=ROOT, check=True)


def addresses(http, name, **headers):
    """What the tabletop loads, once it has read the manifest."""
    if name == "foundry":
        manifest = http.get("/integrations/foundry/module.json", headers=headers).raise_for_status().json()
        return [manifest["manifest"], manifest["download"]]
    manifest = http.get("/integrations/owlbear/manifest.json", headers=headers).raise_for_status().json()
    return [manifest["icon"], manifest["background_url"], manifest["action"]["icon"], manifest["action"]["popover"]]
