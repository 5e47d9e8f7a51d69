"""The shape of the page's code."""

import re
from graphlib import TopologicalSorter
from importlib.resources import files
from pathlib import Path

IMPORT = re.compile(r'^(?:import|export) [^;]*?from "(\.[^"]+)";', re.MULTILINE)


def test_no_modules_import_each_other_in_a_circle():
    scripts = Path(str(files("rollbook") / "web")).resolve().rglob("*.js")
    imports = {path: [(path.parent / name).resolve() for name in IMPORT.findall(path.read_text())] for path in scripts}
    assert any(imports.values())
    TopologicalSorter(imports).prepare()  # raises with the circle's files
