"""The tabletops' plug-ins, as a GM finds them."""

import json
import re
from io import BytesIO
from urllib.parse import urljoin
from zipfile import ZipFile

from tests.support.servers import ROOT

PLUG_INS = sorted(lock.parent.name for lock in ROOT.glob("integrations/*/package-lock.json"))
REFERENCE = re.compile(r'(?:^(?:import|export|}) [^"\n]*from |\b(?:href|src)=)"([^"]+\.(?:js|css|svg))"', re.MULTILINE)


def addresses(http, name, **headers):
    """What the tabletop loads, once it has read the manifest."""
    if name == "foundry":
        manifest = http.get("/integrations/foundry/module.json", headers=headers).raise_for_status().json()
        return [manifest["manifest"], manifest["download"]]
    manifest = http.get("/integrations/owlbear/manifest.json", headers=headers).raise_for_status().json()
    return [manifest["icon"], manifest["background_url"], manifest["action"]["icon"], manifest["action"]["popover"]]


def every_file(http, name):
    """Loads what the manifest names, and all that those files name in turn. Gives their names or addresses."""
    if name == "foundry":
        archive = ZipFile(BytesIO(http.get(addresses(http, name)[1]).raise_for_status().content))
        assert b"MIT" in archive.read("LICENSE")
        manifest = json.loads(archive.read("module.json"))
        return _reached(manifest["esmodules"] + manifest["styles"], lambda file: archive.read(file).decode())
    first = addresses(http, name)
    return _reached([*first, urljoin(first[0], "picker.html")], lambda url: http.get(url).raise_for_status().text)


def _reached(files, read):
    for file in files:  # which grows meanwhile
        files += {urljoin(file, named) for named in REFERENCE.findall(read(file))} - {*files}
    return files
