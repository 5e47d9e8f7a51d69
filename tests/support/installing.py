"""Building and installing packages."""

import shutil
import subprocess

from tests.support.servers import ROOT

UV = shutil.which("uv", path=ROOT / ".tools/bin") or "uv"


def uv(*arguments):
    subprocess.run([UV, "--quiet", *arguments], cwd=ROOT, check=True)
