"""Bundles the server's schemas into the wheel, as `rollbook_client.schemas`.

Under their own name they would overwrite those of a server in the same environment.
"""

import shutil
from pathlib import Path
from tempfile import mkdtemp
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface


class BundleSchemas(BuildHookInterface):
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        here = Path(self.root)
        is_sdist = (here / "PKG-INFO").exists()
        repository = here if is_sdist else here.parents[1]
        self._package = Path(mkdtemp())
        shutil.copytree(here / "rollbook_client", self._package, dirs_exist_ok=True)
        shutil.copytree(repository / "schemas/rollbook_schemas", self._package / "schemas")
        shutil.copy(repository / "LICENSE", self._package)
        for module in self._package.rglob("*.py"):
            module.write_bytes(module.read_bytes().replace(b"rollbook_schemas", b"rollbook_client.schemas"))
        build_data["force_include"][str(self._package)] = "rollbook_client"

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        shutil.rmtree(self._package)
