import json
import shutil
import subprocess
import sys

import pytest

from candidates import RIGHT_FOLDER

WRONG = """
from logitcheck.adapters import reference
def permutation(n, logits):
    return reference.permutation(n, logits).T
"""
needs_node = pytest.mark.skipif(not shutil.which("node"), reason="Node.js is not installed")


def test_the_reference_passes_everything(cli_run, tmp_path):
    done = cli_run("reference", "--strict")
    assert done.returncode == 0
    assert {each["verdict"] for each in done.results.values()} == {"pass"}
    assert done.report["cases"] >= 4000
    assert [path.name for path in tmp_path.iterdir()] == ["report.json"]


@needs_node
def test_a_program_in_javascript_passes_its_operations(cli_run):
    done = cli_run("--", "node", RIGHT_FOLDER / "candidate.js")
    assert done.returncode == 0
    passed = {each["operation"] for each in done.results.values() if each["verdict"] == "pass"}
    assert passed == set(done.report["candidate"]["operations"])


def test_a_failure_is_shown_saved_and_replayed(cli, cli_run, tmp_path):
    (tmp_path / "mine.py").write_text(WRONG)
    done = cli_run("mine.py")
    assert done.returncode == 1
    assert done.results["permutation.value"]["diagnosis"] == "permutation-inverted"
    for words in ("FAIL permutation.value", "expected:", "actual:", "(2, 1)", "*1", "Not tested"):
        assert words in done.stdout
    saved = done.stdout.split("logitcheck replay ")[1].split()[0]
    again = cli("replay", saved)
    assert (again.returncode, "still fails" in again.stdout) == (1, True)
    assert cli("replay", saved, "reference").returncode == 0
    assert cli("replay", saved, "statsmodels").returncode == 2
    (tmp_path / "mine.py").write_text(WRONG.replace(".T", ""))
    assert cli("replay", saved).returncode == 0


def saved_case(tmp_path, **changes):
    question = {"operation": "permutation", "args": {"n": 2, "logits": 3}}
    saved = {
        "format": 1,
        "requirement": "permutation.value",
        "candidate": "reference",
        "launch": "",
    }
    (tmp_path / "case.json").write_text(json.dumps(saved | {"question": question} | changes))
    return "case.json"


@pytest.mark.parametrize(
    ("changes", "words"),
    [
        (
            {"candidate": "-- touch pwned", "launch": "../../case"},
            "never trusted to start a program",
        ),
        ({"format": 99}, "needs a newer logitcheck"),
        ({"question": 3}, "is not a saved logitcheck case"),
        ({"question": {"operation": "permutation", "args": {}}}, "do not suit `permutation`"),
        ({"question": {"operation": "permutation", "args": {"n": 0, "logits": 1}}}, "not valid"),
        (
            {"question": {"operation": "permutation", "args": {"n": 10**6, "logits": 9}}},
            "more than",
        ),
    ],
)
def test_a_bad_saved_case_names_the_cause(cli, tmp_path, changes, words):
    done = cli("replay", saved_case(tmp_path, **changes))
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr
    assert not (tmp_path / "pwned").exists()


def test_a_module_is_found_in_the_working_folder(cli_run, tmp_path):
    (tmp_path / "mine.py").write_text(WRONG)
    assert cli_run("mine", "--only", "permutation.examples").returncode == 1


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["run"], "name one candidate"),
        (["run", "reference", "--", "node"], "name one candidate"),
        (["run", "nothing.py"], "there is no file nothing.py"),
        (["run", "statsmodel"], "not an importable module"),
        (["run", "./tool.js"], "put its command after --"),
        (["run", "--", "no-such-program"], "cannot start no-such-program"),
        (["run", "reference", "--python", "no-python"], "cannot start no-python"),
        (["run", "reference", "--only", "desing"], "Did you mean design"),
        (["run", "reference", "--cases", "-1"], "--cases must be"),
        (["run", "reference", "--timeout", "0"], "positive number of seconds"),
        (["run", "reference", "--cases", "0", "--json", "/dev/null/x"], "cannot write"),
        (["replay", "missing.json"], "cannot read missing.json"),
        (["explain", "row-ordr"], "Did you mean row-order"),
    ],
)
def test_bad_usage_names_the_cause(cli, arguments, words):
    done = cli(*arguments)
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def broken(:", "SyntaxError"),
        ("import not_a_module", "imports not_a_module"),
        ("ABOUT = {'conventions': {'baseline': 'middle'}}", "conventions.baseline"),
        ("ABOUT = {'protocol': 2}", "speaks protocol 2"),
    ],
)
def test_a_candidate_that_cannot_start_names_the_cause(cli, tmp_path, source, words):
    (tmp_path / "mine.py").write_text(source)
    done = cli("run", "mine.py")
    assert (done.returncode, words in done.stderr) == (2, True), done.stderr


@pytest.mark.parametrize(
    ("name", "words"),
    [
        ("design.row-order", "2-designs.md"),
        ("wald.se", "(MUST): The standard error"),
        ("design", "design.by-logit"),
        ("dropped-covariance", "Fix: Use the whole covariance"),
    ],
)
def test_explain(cli, name, words):
    assert words in cli("explain", name).stdout


def test_help_loads_no_heavy_library():
    done = subprocess.run(
        [sys.executable, "-X", "importtime", "-m", "logitcheck", "--help"],
        capture_output=True,
        text=True,
    )
    loaded = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "typer" in loaded
    assert not loaded & {"sympy", "scipy", "hypothesis", "numpy", "pandas"}
