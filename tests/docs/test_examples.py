"""Runs the manual as it is written: `bash` blocks in order, each held against the `text` block after it."""

import os
import re
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest

from tests.support.servers import ROLLBOOK, ROOT, environment

PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md")), *sorted(ROOT.glob("examples/*/README.md"))]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.DOTALL | re.MULTILINE)
BOUNDARY = "=== the next example ==="


def examples(page):
    """Each `bash` block with its output: the next block if that is `text`, whatever stands between them."""
    blocks = [*BLOCK.findall(page.read_text()), ("", "")]
    return [
        (commands, following if next_kind == "text" else "")
        for (kind, commands), (next_kind, following) in pairwise(blocks)
        if kind == "bash"
    ]


def name(page):
    return str(page.relative_to(ROOT))


@pytest.mark.parametrize("page", [page for page in PAGES if examples(page)], ids=name)
def test_the_examples_print_what_the_page_says(page, keyless, tmp_path):
    shell_functions = examples(ROOT / "README.md")[0][0]
    commands = f"\necho; echo '{BOUNDARY}'\n".join(commands for commands, _ in examples(page))
    script = f"set -euo pipefail\n{shell_functions}\n{commands}".replace("http://127.0.0.1:8000", keyless.url)
    variables = environment(**keyless.settings) | {"PATH": f"{Path(ROLLBOOK).parent}:{os.environ['PATH']}"}

    run = subprocess.run(
        ["bash", "-c", script], cwd=tmp_path, env=variables, capture_output=True, text=True, timeout=120
    )

    assert run.returncode == 0, run.stdout + run.stderr
    outputs = run.stdout.replace(keyless.url, "http://127.0.0.1:8000").split(BOUNDARY)
    for (_, expected), output in zip(examples(page), outputs, strict=True):
        for line in expected.splitlines():
            assert re.search(".*".join(map(re.escape, line.split("…"))), output), f"{line!r} is not in:\n{output}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_every_link_leads_somewhere(page):
    prose = re.sub(r"```.*?```|`[^`\n]*`", "", page.read_text(), flags=re.DOTALL)
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w\- ]", "", each.lower()).replace(" ", "-") for each in headings]
