"""The suite as pytest items, in a project of its own."""

import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

BUGGY = """
from logitcheck.adapters import reference
contrast = reference.contrast
def permutation(n, logits):
    print(n, file=open("asked", "a"))
    return reference.permutation(n, logits).T
def design(blocks, rows):
    return -reference.design(blocks, rows)
"""
KNOWN = '[known]\n"design.examples" = "soon"\n"contrast.cycle" = "stale"\n'


@pytest.fixture
def project(tmp_path):
    def invoke(adapter, *arguments, options=""):
        (tmp_path / "a.py").write_text(adapter)
        (tmp_path / "k.toml").write_text(KNOWN)
        (tmp_path / "test_it.py").write_text(
            f"import logitcheck\ntest_it = logitcheck.suite('a.py', cases=30, {options})\n"
        )
        done = subprocess.run(
            [sys.executable, "-m", "pytest", "--junitxml=j.xml", *arguments],
            cwd=tmp_path,
            env={k: v for k, v in os.environ.items() if not k.startswith("PYTEST")},
            capture_output=True,
            text=True,
        )
        done.items = {
            case.get("name").removeprefix("test_it[")[:-1]: next(
                (each.get("type") or each.tag for each in case), "passed"
            )
            for case in ElementTree.parse(tmp_path / "j.xml").iter("testcase")
        }
        return done

    return invoke


@pytest.mark.parametrize("workers", ["0", "2"])
def test_the_items_agree_with_the_command_line(project, cli_run, workers):
    done = project(BUGGY, "-n", workers, options="known='k.toml'")
    results = cli_run("a.py", "--cases", 30, "--known", "k.toml").results
    item = {"pass": "passed", "fail": "failure", "known": "pytest.xfail", "untested": "pytest.skip"}
    assert done.items == {name: item[each["verdict"]] for name, each in results.items()} | {
        "contrast.cycle": "failure",
        "whole-run": "passed",
    }
    assert f"Diagnosis: {results['permutation.value']['diagnosis']}" in done.stdout
    assert "contrast.cycle now passes" in done.stdout


def test_k_asks_only_what_it_selects(project, tmp_path):
    done = project(BUGGY, "-k", "contrast.antisymmetry")
    assert done.items == {"contrast.antisymmetry": "passed"}
    assert {path.name for path in tmp_path.iterdir()}.isdisjoint({"asked", ".logitcheck"})


@pytest.mark.parametrize(
    ("adapter", "cause"),
    [("", "no requirement was tested"), ("import absent_module", "imports absent_module")],
)
def test_a_run_that_checks_nothing_is_not_green(project, adapter, cause):
    done = project(adapter, options="only='design'")
    assert (done.returncode, cause in done.stdout) == (1, True)


@pytest.mark.parametrize("strict", [False, True])
def test_a_missed_should_of_the_protocol_is_reported(project, strict):
    adapter = (
        "from logitcheck.adapters import reference\n"
        "def design(blocks, rows):\n"
        "    result = reference.design(blocks, rows); blocks.clear(); return result\n"
    )
    done = project(adapter, options=f"only='design', strict={strict}")
    assert (done.returncode, "protocol.arguments" in done.stdout) == (strict, True)


def test_a_project_that_does_not_use_it_never_loads_it(tmp_path):
    (tmp_path / "test_a.py").write_text(
        "import sys\ndef test(): assert 'logitcheck' not in sys.modules\n"
    )
    environment = {k: v for k, v in os.environ.items() if not k.startswith(("PYTEST", "COV"))}
    done = subprocess.run([sys.executable, "-m", "pytest"], cwd=tmp_path, env=environment)
    assert done.returncode == 0


def test_a_listed_crash_that_is_gone_fails(project, tmp_path):
    (tmp_path / "old.toml").write_text('[known]\n"protocol.alive" = "it used to crash"\n')
    adapter = "from logitcheck.adapters.reference import permutation"
    done = project(adapter, options="known='old.toml'")
    assert [name for name, item in done.items.items() if item == "failure"] == ["whole-run"]


def test_paths_start_from_the_project_and_pythonpath_reaches_the_adapter(tmp_path):
    for name, text in {
        "pyproject.toml": "[tool.pytest.ini_options]\npythonpath = ['src']\n",
        "src/mine.py": "from logitcheck.adapters.reference import permutation",
        "tests/a.py": "from mine import permutation",
        "tests/test_a.py": "import logitcheck\ntest = logitcheck.suite('tests/a.py', cases=5)",
    }.items():
        (tmp_path / "project" / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / "project" / name).write_text(text)
    environment = {k: v for k, v in os.environ.items() if not k.startswith("PYTEST")}
    done = subprocess.run(
        [sys.executable, "-m", "pytest", "project"], cwd=tmp_path, env=environment
    )
    assert done.returncode == 0
