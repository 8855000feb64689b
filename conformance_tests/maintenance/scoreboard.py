"""Runs every bundled library, and rewrites the tables of docs/scoreboard.md."""

import re
import subprocess
import sys
import tempfile
from pathlib import Path

from logitcheck.protocol.launch import bundled

PAGE = Path(__file__).parents[2] / "docs" / "scoreboard.md"

if __name__ == "__main__":
    command = [sys.executable, "-m", "logitcheck"]
    reports = {name: f"{name}.json" for name in bundled() if name != "reference"}
    with tempfile.TemporaryDirectory() as folder:
        for name, report in reports.items():
            done = subprocess.run([*command, "run", name, "--json", report], cwd=folder)
            if done.returncode > 1:
                sys.exit(f"{name} could not be checked")
        compare = [*command, "compare", "--format", "markdown", *reports.values()]
        tables = subprocess.check_output(compare, cwd=folder, encoding="utf-8")
    page = PAGE.read_text("utf-8")
    PAGE.write_text(re.split(r"(?<=## Results\n)", page)[0] + "\n" + tables, "utf-8")
