"""Fitting, against statsmodels in float64 and against Newton's method in mpmath."""

import mpmath
import numpy as np
from scipy.special import softmax
from statsmodels.discrete.discrete_model import MNLogit

from logitcheck_reference import numeric
from logitcheck_reference.certified import fitting

from .floats import model_of
from .timing import Comparison, timed


def simulated(n: int, categories: int, width: int):
    random = np.random.default_rng(0)
    x = np.column_stack([np.ones(n), random.normal(size=(n, width - 1))])
    table = softmax(x @ random.normal(scale=0.4, size=(width, categories)), axis=1)
    return x, (random.random((n, 1)) > table.cumsum(axis=1)).sum(axis=1)


def float_fit(n: int = 10**5) -> Comparison:
    x, y = simulated(n, 5, 10)
    baseline, expected = timed(lambda: MNLogit(y, x).fit(disp=0).cov_params(), repeats=2)
    seconds, actual = timed(lambda: numeric.fit(model_of(5, 10), x, np.eye(5)[y]).covariance.values)
    np.testing.assert_allclose(actual, expected, atol=1e-12)
    return Comparison(baseline, seconds, 4)


def mpmath_newton(x, y, logits: int):
    """From 0, with the symmetric blocks computed once and `fdot` for every sum."""
    columns = [list(map(mpmath.mpf, column)) for column in x.T]
    rows, width = list(zip(*columns, strict=True)), len(columns)
    squares = {
        (r, s): [a * b for a, b in zip(columns[r], columns[s], strict=True)]
        for r in range(width)
        for s in range(r + 1)
    }
    beta = mpmath.zeros(logits * width, 1)
    while True:
        parts = [list(beta[j * width : (j + 1) * width]) for j in range(logits)]
        odds = [[mpmath.exp(mpmath.fdot(row, part)) for part in parts] for row in rows]
        p = list(zip(*([each / (1 + sum(row)) for each in row] for row in odds), strict=True))
        score, information = mpmath.zeros(len(beta), 1), mpmath.zeros(len(beta))
        for j in range(logits):
            residuals = [int(seen == j + 1) - each for seen, each in zip(y, p[j], strict=True)]
            for r in range(width):
                score[j * width + r] = mpmath.fdot(residuals, columns[r])
            for k in range(j + 1):
                weights = [a * ((j == k) - b) for a, b in zip(p[j], p[k], strict=True)]
                for (r, s), square in squares.items():
                    value = mpmath.fdot(weights, square)
                    for at, to in (j * width + r, k * width + s), (j * width + s, k * width + r):
                        information[at, to] = information[to, at] = value
        step = mpmath.lu_solve(information, score)
        beta += step
        if mpmath.norm(step) < 1e-32:
            return beta, information**-1


def certified_fit() -> Comparison:
    x, y = simulated(1000, 7, 6)
    with mpmath.workdps(40):
        baseline, (expected, _) = timed(lambda: mpmath_newton(x, y, 6), repeats=1)
        seconds, actual = timed(lambda: fitting.fit(model_of(7, 6), x, np.eye(7)[y]))
        assert (
            abs(mpmath.mpf(actual.coefficients[7].mid().str(40, radius=False)) - expected[7])
            < 1e-30
        )
    return Comparison(baseline, seconds, 40)


BENCHMARKS = {
    "Fit and covariance; n=10⁵, K=5, q=10": float_fit,
    "Certified fit; n=1000, K=7, q=6, 30 digits": certified_fit,
}
