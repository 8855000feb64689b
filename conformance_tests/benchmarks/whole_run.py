"""The time for each judged case in a whole default run, against the usual way to write a suite."""

import json
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import numpy as np
import psutil
import sympy
from hypothesis import HealthCheck, given, seed, settings
from hypothesis import strategies as st

from logitcheck.adapters import reference

from .timing import Comparison, timed

BASELINE_CASES = 1000


def whole_process(*arguments: str) -> tuple[float, dict, float]:
    """The seconds, the report, and the peak megabytes of harness and candidate together."""
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "-m", "logitcheck", "run", "--json", "report.json", *arguments]
        start, peak = time.perf_counter(), 0
        process = psutil.Popen(
            command, cwd=folder, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        while process.poll() is None:
            try:
                peak = max(peak, sum(p.memory_info().rss for p in [process, *process.children()]))
                process.wait(0.25)
            except psutil.Error:
                continue
        seconds = time.perf_counter() - start
        return seconds, json.loads(Path(folder, "report.json").read_text()), peak / 2**20


def matrices(rows: int, columns: int):
    entries = st.floats(-4, 4, allow_subnormal=False)
    return st.lists(
        st.lists(entries, min_size=columns, max_size=columns), min_size=rows, max_size=rows
    )


def rational(rows) -> sympy.Matrix:
    return sympy.Matrix(np.asarray(rows).tolist()).applyfunc(sympy.Rational)


def check_one(data) -> None:
    """Hypothesis draws every entry, and sympy.Matrix is the oracle. The candidate is in-process."""
    n = data.draw(st.integers(1, 6))
    widths = data.draw(st.lists(st.integers(1, 4), min_size=1, max_size=4))
    blocks = [np.array(data.draw(matrices(n, width))) for width in widths]
    labels = [str(k) for k in range(len(widths) + 1)]
    design = sympy.diag(*map(rational, blocks))
    operation = data.draw(st.sampled_from(["design", "predictors", "probabilities", "log_odds"]))
    if operation == "design":
        return np.testing.assert_array_equal(
            reference.design(blocks, "logit"), np.array(design, float)
        )
    beta = np.array(data.draw(matrices(1, sum(widths)))[0])
    eta = design * rational(beta)
    if operation == "predictors":
        actual, expected = reference.predictors(blocks, beta, "logit"), list(eta)
    elif operation == "probabilities":
        weights = [[1, *map(sympy.exp, eta[i::n])] for i in range(n)]
        expected = [[(w / sum(row)).evalf(30) for w in row] for row in weights]
        actual = reference.probabilities(labels, "0", blocks, beta)
    else:
        factor = np.array(data.draw(matrices(sum(widths), sum(widths))))
        sigma = factor @ factor.T + np.eye(len(factor))
        c = design[0, :] - design[-n, :]
        expected = [(c * rational(beta))[0], (c * rational(sigma) * c.T)[0]]
        point = [block[0] for block in blocks]
        answer = reference.log_odds(labels, "0", point, "1", labels[-1], beta, sigma, 0.95)
        actual = [answer["estimate"], answer["variance"]]
    np.testing.assert_allclose(actual, np.array(expected, float), atol=1e-9)


def default_run() -> Comparison:
    configured = settings(
        max_examples=BASELINE_CASES,
        database=None,
        deadline=None,
        suppress_health_check=list(HealthCheck),
    )
    baseline, _ = timed(seed(0)(configured(given(st.data())(check_one))), repeats=1)
    seconds, report, megabytes = min(
        (whole_process("reference") for _ in range(2)), key=lambda r: r[0]
    )
    remark = f"{report['cases']:,} cases in {seconds:.1f} s, {megabytes:.0f} MB"
    return Comparison(baseline / BASELINE_CASES, seconds / report["cases"], 4, remark)


BENCHMARKS = {"One judged case, in a whole run of reference": default_run}
