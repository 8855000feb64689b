"""The package as users get it: built, and installed outside the checkout."""

import os
import subprocess
import sys
import sysconfig
import venv

import pytest

from maintenance.regenerate import ROOT


def python_in(folder):
    venv.create(folder)
    return folder / "bin" / "python"


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """A wheel's files come first on the path, and the dependencies are borrowed."""
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = folder.glob("*.whl")
    subprocess.run([sys.executable, "-m", "zipfile", "-e", wheel, folder / "site"], check=True)
    path = os.pathsep.join([str(folder / "site"), sysconfig.get_path("purelib")])
    return python_in(folder / "env"), {"PYTHONPATH": path, "PATH": os.environ["PATH"]}


@pytest.mark.parametrize(("candidate", "status"), [("reference", 0), ("statsmodels", 1)])
def test_a_wheel_runs_outside_the_checkout(installed, tmp_path, candidate, status):
    python, env = installed
    command = [python, "-m", "logitcheck", "run", candidate, "--only", "probabilities"]
    done = subprocess.run(
        command, cwd=tmp_path, env=env | {"HOME": str(tmp_path)}, capture_output=True
    )
    assert done.returncode == status, done.stderr


def test_a_missing_library_says_what_to_install(cli, tmp_path):
    (tmp_path / "statsmodels.py").write_text("raise ModuleNotFoundError(name='statsmodels')")
    done = cli("run", "statsmodels", env={"PYTHONPATH": str(tmp_path)})
    assert (done.returncode, "pip install statsmodels" in done.stderr) == (2, True)


def test_the_host_needs_nothing_from_this_package(cli, tmp_path):
    (tmp_path / "plain.py").write_text(
        "ABOUT = {'arithmetic': 'exact'}\n"
        "def permutation(n, logits):\n"
        "    order = [j * n + i for i in range(n) for j in range(logits)]\n"
        "    return [[int(k == at) for k in range(n * logits)] for at in order]\n"
    )
    assert cli("run", "plain.py", "--python", python_in(tmp_path / "bare")).returncode == 0
