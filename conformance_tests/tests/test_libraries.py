"""Each bundled adapter finds exactly its library's faults, and each fault shows without us."""

import re
import shutil
import subprocess
import sys

import pytest

from logitcheck.protocol.launch import bundled
from maintenance.regenerate import ROOT

OVERFLOW = dict.fromkeys(["probabilities.extreme", "probabilities.sum-to-one"], "softmax-overflow")
FAILURES = {
    "statsmodels": OVERFLOW,
    "sklearn": {},
    "patsy": {"coding.polynomial": "polynomial-unstable", "coding.labels": None},
    "formulaic": {"coding.unknown-level": "unknown-level-coded", "coding.labels": None},
    "xlogit": OVERFLOW,
    "r-stats": {"coding.polynomial": "polynomial-unstable"},
    "nnet": {
        "probabilities.extreme": "probabilities-saturate",
        "fit.large-units": "truncated-inverse",
        "fit.small-units": None,
    },
    "vgam": {"fit.far-point": None},
    "emmeans": {},
    "mgcv": OVERFLOW | {"fit.weights": "weights-ignored", "fit.saturated": None},
    "brglm2": OVERFLOW,
}
R_PACKAGES = ["jsonlite", "nnet", "VGAM", "emmeans", "mgcv", "brglm2"]
FINDINGS = re.findall(
    r"```(python|r)\n(.*?)```", (ROOT / "docs/findings.md").read_text("utf-8"), re.DOTALL
)


@pytest.fixture(scope="session")
def r():
    found = "stopifnot(all(commandArgs(TRUE) %in% rownames(installed.packages())))"
    if (
        not shutil.which("Rscript")
        or subprocess.run(["Rscript", "-e", found, *R_PACKAGES]).returncode
    ):
        pytest.skip(f"R with {', '.join(R_PACKAGES)} is not installed")


def test_every_adapter_is_listed_here():
    assert set(bundled()) == {"reference", *FAILURES}


@pytest.mark.parametrize("name", FAILURES)
def test_a_library_fails_for_its_true_reasons(cli_run, request, name):
    if bundled()[name].suffix == ".R":
        request.getfixturevalue("r")
    done = cli_run(name, "--timeout", 60)
    failed = {k: each["diagnosis"] for k, each in done.results.items() if each["verdict"] == "fail"}
    assert failed == FAILURES[name]
    assert done.returncode == bool(failed)
    passed = {each["operation"] for each in done.results.values() if each["verdict"] == "pass"}
    assert passed == set(done.report["candidate"]["operations"])
    assert ("asked fewer cases" in done.stdout) == (name == "emmeans")


@pytest.mark.parametrize(("language", "code"), FINDINGS, ids=[str(k) for k in range(len(FINDINGS))])
def test_a_finding_shows_with_the_library_alone(request, language, code):
    """The lines that start with #> are what the code prints."""
    if language == "r":
        request.getfixturevalue("r")
    command = ["Rscript", "-"] if language == "r" else [sys.executable, "-"]
    done = subprocess.run(command, input=code, capture_output=True, text=True)
    expected = re.findall(r"^#> (.*)", code, re.MULTILINE)
    assert expected
    assert "logitcheck" not in code
    assert done.stdout.split() == " ".join(expected).split(), done.stderr


def test_a_missing_r_says_what_to_install(cli):
    done = cli("run", "nnet", env={"PATH": ""})
    assert (done.returncode, "apt-get install r-base-core" in done.stderr) == (2, True)


def test_a_missing_r_package_says_what_to_install(cli, r, tmp_path):
    cli("new", "a.R")
    source = (
        (tmp_path / "a.R").read_text().replace("probabilities = probabilities)", 'a = c), "absent"')
    )
    (tmp_path / "a.R").write_text(source)
    done = cli("run", "--", "Rscript", "a.R")
    assert (done.returncode, 'install.packages("absent")' in done.stderr) == (2, True)


@pytest.mark.parametrize("language", ["python", "r", "javascript"])
def test_a_new_adapter_passes_at_once(cli, request, language):
    if language == "r":
        request.getfixturevalue("r")
    if language == "javascript" and not shutil.which("node"):
        pytest.skip("Node.js is not installed")
    command = cli("new", "--language", language).stdout.split("logitcheck run ")[1].split()
    assert cli("run", "--strict", *command).returncode == 0
    again = cli("new", "--language", language)
    assert (again.returncode, "already exists" in again.stderr) == (2, True)
