"""Other ways into the suite, against the command line; and the symbolic commands."""

import subprocess
import sys
import tempfile
from functools import cache, partial
from pathlib import Path

from logitcheck.protocol.launch import Launch

from .timing import Comparison, timed

_FOLDER = tempfile.TemporaryDirectory()


def seconds(*arguments: str) -> float:
    command = [sys.executable, *arguments]
    work = partial(subprocess.run, command, cwd=_FOLDER.name, check=True, capture_output=True)
    return timed(work, repeats=2)[0]


@cache
def command_line() -> float:
    return seconds("-m", "logitcheck", "run", "reference")


def through_pytest() -> Comparison:
    test = "import logitcheck\ntest_it = logitcheck.suite('reference')\n"
    Path(_FOLDER.name, "test_it.py").write_text(test)
    return Comparison(command_line(), seconds("-m", "pytest"), 0.67, "within 1.5× of the CLI")


def through_python() -> Comparison:
    code = "import logitcheck; assert logitcheck.run('reference').conforms"
    return Comparison(command_line(), seconds("-c", code), 0.67)


def through_answers() -> Comparison:
    writing = seconds("-m", "logitcheck", "vectors")
    with Path(_FOLDER.name, "vectors", "requests.jsonl").open() as requests:
        done = subprocess.run(Launch("reference").arguments(), stdin=requests, capture_output=True)
    Path(_FOLDER.name, "replies").write_bytes(done.stdout)
    judging = seconds("-m", "logitcheck", "run", "--answers", "replies")
    return Comparison(command_line(), judging, 0.67, f"writing the vectors takes {writing:.1f} s")


def within(allowed: float, command: str) -> Comparison:
    ours = seconds("-m", "logitcheck", *command.split())
    return Comparison(allowed, ours, 1, "the baseline is the time allowed")


BENCHMARKS = {
    "A run through pytest, against the CLI": through_pytest,
    "A run through Python, against the CLI": through_python,
    "A run through --answers, against the CLI": through_answers,
    "A named example": partial(within, 1, "example sum-vs-treatment"),
    "An example of a symbolic variance; K=6, q=6": partial(
        within, 3, "example --topic contrast -K 6 --widths 6"
    ),
    "Every proof": partial(within, 30, "prove"),
}
