"""Each page of the manual is followed from top to bottom, in an empty folder outside the checkout.

A block with a title is saved under it, and `sh` and `python` blocks are run. What follows `#>` must
be in the output, and a command exits with 0 unless its comment says otherwise.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from maintenance.regenerate import ROOT

BLOCK = re.compile(r'^```(\w+)(?: title="([^"]+)")?\n(.*?)^```', re.DOTALL | re.MULTILINE)
PAGES = [
    "../README",
    "regression",
    "vectors",
    "adapters",
    "cli",
    "python",
    "examples",
    "pairs",
    "audit",
]


def follow(command, text, folder):
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "COV"))} | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        "XDG_CACHE_HOME": str(folder / ".cache"),
        "COLUMNS": "200",
    }
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True)
    status = re.search(r"# exits (\d)", text)
    assert done.returncode == (int(status[1]) if status else 0), text + done.stdout + done.stderr
    for expected in re.findall(r"^#> (.*)", text, re.MULTILINE):
        assert expected in done.stdout, text


@pytest.mark.parametrize("page", PAGES)
def test_a_page_does_what_it_says(page, tmp_path):
    blocks = BLOCK.findall((ROOT / "docs" / f"{page}.md").read_text("utf-8"))
    assert blocks
    if any("node " in code for *_, code in blocks) and not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    for language, title, code in blocks:
        if title:
            (tmp_path / title).write_text(code, "utf-8")
        elif language == "python":
            follow([sys.executable, "-c", code], code, tmp_path)
        elif language == "sh":
            for step in re.split(r"^(?!#>)", code, flags=re.MULTILINE)[1:-1]:
                follow(["sh", "-c", step], step, tmp_path)
