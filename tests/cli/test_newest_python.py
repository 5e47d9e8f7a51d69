"""The script with which `make serve` picks its Python. Shell scripts stand in for the Pythons."""

import shutil
import subprocess

from tests.support.servers import ROOT


def test_the_newest_that_runs_is_picked_from_path_or_pyenv(tmp_path):
    (on_path := tmp_path / "my bin").mkdir()
    for tool in ("sort", "head", "cut"):
        (on_path / tool).symlink_to(shutil.which(tool))

    def newest_with(python, script):
        python.parent.mkdir(parents=True, exist_ok=True)
        python.write_text(f"#!/bin/sh\n{script}\n")
        python.chmod(0o755)
        variables = {"PATH": str(on_path), "HOME": str(tmp_path)}
        return subprocess.check_output(["/bin/sh", ROOT / "newest-python.sh"], env=variables, text=True).strip()

    assert newest_with(on_path / "python3.14", "echo 'pyenv: command not found' >&2; exit 127") == ""
    assert newest_with(on_path / "python3.12", 'echo 12 9 "$0"') == str(on_path / "python3.12")
    in_pyenv = tmp_path / ".pyenv/versions/3.12.10/bin/python3"
    assert newest_with(in_pyenv, 'echo 12 10 "$0"') == str(in_pyenv)
    assert newest_with(on_path / "python3", 'echo 11 20 "$0"') == str(in_pyenv)
