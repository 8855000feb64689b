import os
import signal
import subprocess
import sys
import time
from pathlib import Path

import psutil
import pytest

from logitcheck.specification import requirements

PROGRAM = [sys.executable, str(Path(__file__).parents[1] / "candidates" / "misbehaving.py")]
BREACHES = {
    "hangs": ("protocol.timely", "no answer within 1 s"),
    "floods-log": ("protocol.timely", "no answer within 1 s"),
    "floods-blank-lines": ("protocol.timely", "no answer within 1 s"),
    "exits": ("protocol.alive", "exited with status 3"),
    "segfaults": ("protocol.alive", "killed by signal 11"),
    "closes-output": ("protocol.alive", "closed its standard output"),
    "prints": ("protocol.reply", r"not JSON (logs belong on standard error): debug: \x1b[2J[bold]"),
    "floods-output": ("protocol.reply", "a line passed 4 MB"),
    "bad-json": ("protocol.reply", "not JSON"),
    "bad-bytes": ("protocol.reply", "not JSON"),
    "wrong-id": ("protocol.reply", "with id"),
    "no-result": ("protocol.reply", "without exactly one of"),
    "very-nested": ("protocol.reply", "nested too deeply"),
    "long-number": ("protocol.reply", "thousands of digits"),
}


def test_each_protocol_requirement_is_broken_by_some_test():
    broken = {name for name, _ in BREACHES.values()} | {"protocol.arguments"}
    assert broken == {name for name in requirements() if name.startswith("protocol.")}


@pytest.mark.parametrize("how", BREACHES)
def test_a_breach_fails_with_its_cause_and_the_log(cli_run, how):
    only = "permutation.examples"
    done = cli_run("--timeout", 1, "--only", only, "--", *PROGRAM, how)
    requirement, words = BREACHES[how]
    assert done.returncode == 1
    assert done.results[requirement]["verdict"] == done.results[only]["verdict"] == "fail"
    assert words in done.stdout
    assert ("noise" if how == "floods-log" else "about to misbehave") in done.stdout
    assert "\x1b" not in done.stdout
    assert len(done.stdout) < 6000


@pytest.mark.parametrize(
    ("how", "words"),
    [
        ("ragged", "a ragged matrix"),
        ("nested", "nested more deeply than a matrix"),
        ("long-fraction", "a number may have 4000 digits"),
        ("code", "in place of a number"),
    ],
)
def test_a_result_that_is_no_matrix_fails_with_its_cause(cli_run, how, words):
    done = cli_run("--only", "permutation.examples", "--", *PROGRAM, how)
    assert (done.returncode, words in done.stdout) == (1, True)


def test_it_restarts_and_shrinks_a_crash(cli_run):
    done = cli_run("--", *PROGRAM, "exits")
    (problem,) = done.report["problems"]
    assert problem["counterexample"]["request"] == {"n": 3, "logits": 1}
    assert done.results["permutation.value"]["judged"] >= 1
    assert done.results["teleport"]["verdict"] == "untested"


def test_it_gives_up_on_an_operation_that_keeps_hanging(cli_run):
    done = cli_run("--timeout", 0.5, "--", *PROGRAM, "hangs")
    assert done.results["protocol.timely"]["failed"] == 2
    assert done.results["permutation.transpose"]["verdict"] == "untested"
    assert "gave up on `permutation`" in done.stdout


def test_unsupported_cases_are_shown_beside_a_pass(cli_run):
    done = cli_run("--", *PROGRAM, "declines")
    assert done.returncode == 0
    assert "Tested only in part\n  unsupported: too hard" in done.stdout
    assert "Conforms in what was tested" in done.stdout


def test_an_exit_at_start_up_cannot_be_checked(cli):
    done = cli("run", "--", *PROGRAM, "exits-at-start")
    assert done.returncode == 2
    assert "exited with status 1" in done.stderr
    assert "cannot load the library" in done.stderr


def test_a_python_candidate_may_print_and_read(cli_run, tmp_path):
    (tmp_path / "chatty.py").write_text(
        "import os, sys\n"
        "from logitcheck.adapters import reference\n"
        "print('loading')\n"
        "def permutation(n, logits):\n"
        "    print('x' * 9999); os.write(1, b'raw'); sys.stdin.read()\n"
        "    return reference.permutation(n, logits)\n"
    )
    assert cli_run("chatty.py", "--strict").returncode == 0


def running(pid_file):
    pids = [int(line) for line in pid_file.read_text().split()]
    assert len(pids) >= 3
    found = [process for process in psutil.process_iter(["status"]) if process.pid in pids]
    return [process for process in found if process.info["status"] != psutil.STATUS_ZOMBIE]


@pytest.mark.parametrize("ending", [None, signal.SIGINT, signal.SIGTERM])
def test_no_process_is_left_behind(tmp_path, ending):
    pid_file = tmp_path / "pids"
    options = ["--only", "permutation.examples", "--timeout", "60" if ending else "2"]
    harness = subprocess.Popen(
        [
            sys.executable,
            "-m",
            "logitcheck",
            "run",
            *options,
            "--",
            *PROGRAM,
            "leaves-children",
            pid_file,
        ],
        cwd=tmp_path,
        env=os.environ | {"XDG_CACHE_HOME": str(tmp_path)},
        stdout=subprocess.DEVNULL,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.default_int_handler),
    )
    while harness.poll() is None and not (pid_file.exists() and pid_file.read_text()):
        time.sleep(0.05)
    if ending:
        harness.send_signal(ending)
    _, errors = harness.communicate(timeout=60)
    assert harness.returncode == (128 + ending if ending else 1)
    assert b"Traceback" not in errors
    psutil.wait_procs(running(pid_file), timeout=1)
    assert running(pid_file) == []
