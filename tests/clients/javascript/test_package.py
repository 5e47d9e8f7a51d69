"""`npm pack` gives a package that runs in Node, and whose types follow the OpenAPI document."""

import shutil
import subprocess
from pathlib import Path

from tests.clients.node import needs_node
from tests.support.servers import ADMIN_KEY, ROOT


def run(folder, *command):
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, timeout=300)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout.splitlines()


@needs_node
def test_the_package_is_typed_and_plays(server, tmp_path):
    run(ROOT, "make", "node_modules/.package-lock.json")
    run(ROOT / "integrations/client", "npm", "pack", "--pack-destination", tmp_path)
    (tmp_path / "package.json").write_text('{"type": "module"}')
    run(tmp_path, "npm", "install", "--offline", "--no-audit", "--no-fund", *tmp_path.glob("*.tgz"))
    shutil.copy(Path(__file__).with_name("consumer.ts"), tmp_path)
    run(tmp_path, ROOT / "node_modules/.bin/tsc", "--strict", "--module", "nodenext", "consumer.ts")

    assert run(tmp_path, "node", "consumer.js", server.url, ADMIN_KEY) == [
        "total: 7",
        "Ken: 2",
        "Area needs targets and inputs.",
        "Ilse checks dex: 1d20 (9) + 0 dex mod = 9 against 9, success",
        "hp: 5 6",
        "imported: Mira",
    ]
