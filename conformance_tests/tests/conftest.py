import json
import os
import subprocess
import sys
from types import SimpleNamespace

import pytest

from logitcheck.protocol.in_process import in_process
from logitcheck.running.examination import Examination
from logitcheck.running.runner import report_on
from logitcheck.running.settings import Settings


@pytest.fixture
def cli(tmp_path):
    """Runs the command line as a user would, in an empty folder."""

    def invoke(*arguments, env=()):
        done = subprocess.run(
            [sys.executable, "-m", "logitcheck", *map(str, arguments)],
            cwd=tmp_path,
            capture_output=True,
            text=True,
            env=os.environ
            | {"XDG_CACHE_HOME": str(tmp_path / ".cache"), "COLUMNS": "200"}
            | dict(env),
            timeout=300,
        )
        assert "Traceback" not in done.stderr or "end of its log" in done.stderr, done.stderr
        return done

    return invoke


@pytest.fixture
def cli_run(cli, tmp_path):
    """`logitcheck run`, with its JSON report."""

    def invoke(*arguments, **options):
        done = cli("run", "--json", "report.json", *arguments, **options)
        assert (tmp_path / "report.json").exists(), done.stderr
        done.report = json.loads((tmp_path / "report.json").read_text())
        done.results = {each["requirement"]: each for each in done.report["results"]}
        return done

    return invoke


@pytest.fixture
def check():
    """Runs the suite in this process, on a module factory or on functions given by keyword."""

    def invoke(make=None, *, only=(), cases=None, seed=0, strict=False, **members):
        with in_process(make or (lambda: SimpleNamespace(**members))) as candidate:
            return report_on(Examination(candidate, Settings(tuple(only), cases, seed, strict)))

    return invoke


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """CI installs everything, so there a skip would hide a test."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome, report.longrepr = "failed", f"skipped in CI: {report.longrepr}"
    return report
