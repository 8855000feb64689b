"""Right and wrong fits by real libraries, exported as their users do it."""

import json
import subprocess
import sys
from contextlib import chdir
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from logitcheck import CannotCheck, audit

MAKERS = {"Python": (sys.executable, "make_exports.py"), "R": ("Rscript", "make_exports.R")}


class Outcome(NamedTuple):
    name: str
    fault: str
    """What is wrong with the fit. It is empty for a right one."""
    status: int
    said: str
    """The fault that the audit named, or why it could not check."""
    other_readings: int = 0


def audited(language: str, seed: int, rows: int) -> list[Outcome]:
    program, script = MAKERS[language]
    with TemporaryDirectory() as folder, chdir(folder):
        subprocess.run(
            [program, Path(__file__).with_name(script), str(seed), str(rows)], check=True
        )
        listing = Path("cases.jsonl").read_text("utf-8")
        return [_outcome(json.loads(line)) for line in listing.splitlines()]


def _outcome(case: dict) -> Outcome:
    files = case["coefficients"], case.get("covariance")
    try:
        report = audit(case["data"], case["formula"], *files, **case["options"] or {})
    except CannotCheck as error:
        return Outcome(case["name"], case["fault"], 2, str(error))
    failed = [result.diagnosis for result in report.results if result.verdict == "fail"]
    said = (failed[0] or "unnamed") if failed else ""
    return Outcome(
        case["name"], case["fault"], report.exit_status, said, len(report.other_readings)
    )
