"""The NumPy path, against scipy and statsmodels."""

import tracemalloc
import warnings
from itertools import combinations

import numpy as np
from scipy import sparse
from statsmodels.discrete.discrete_model import MNLogit

from logitcheck_reference import Model, numeric

from .timing import Comparison, timed


def model_of(categories: int, width: int) -> Model:
    return Model(range(categories), 0, [f"x{k}" for k in range(width)])


def sparse_design(n: int = 10**6) -> Comparison:
    x, model = np.random.default_rng(0).normal(size=(n, 10)), model_of(5, 10)

    def theirs():
        by_observation = np.arange(4 * n).reshape(4, n).T.ravel()
        return sparse.block_diag([sparse.csr_array(x)] * 4, format="csr")[by_observation]

    baseline, expected = timed(theirs, repeats=2)
    seconds, actual = timed(lambda: numeric.design(model, x, "observation").values)
    assert (expected != actual).nnz == 0
    size = sum(part.nbytes for part in (actual.data, actual.indices, actual.indptr))
    del expected, actual
    tracemalloc.start()
    numeric.design(model, x, "observation")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return Comparison(baseline, seconds, 5, f"peak memory {peak / size:.2f}× the output")


def all_pairs(points: int = 10**4) -> Comparison:
    random, model = np.random.default_rng(0), model_of(6, 10)
    with warnings.catch_warnings(action="ignore"):
        fit = MNLogit(random.integers(6, size=3000), random.normal(size=(3000, 10))).fit(disp=0)
    x, logits = random.normal(size=(points, 10)), np.eye(6)[:, 1:]
    signs = np.array([logits[a] - logits[b] for a, b in combinations(range(6), 2)])

    def theirs():
        chunks = np.split(x, points // 20)
        tests = (fit.t_test(np.einsum("pj,ik->ipjk", signs, z).reshape(-1, 50)) for z in chunks)
        return np.concatenate([test.conf_int()[:, 0] for test in tests]).reshape(points, -1)

    def ours():
        estimates = numeric.Estimates(model, fit.params.ravel("F"), fit.cov_params())
        return np.array([each.as_dict()["lower"] for each in estimates.all_pairs(x).values()]).T

    (baseline, expected), (seconds, actual) = timed(theirs, repeats=1), timed(ours)
    np.testing.assert_allclose(actual, expected, atol=1e-12)
    return Comparison(baseline, seconds, 50)


BENCHMARKS = {
    "Sparse design; n=10⁶, K=5, q=10": sparse_design,
    "All pairs at 10⁴ points; K=6, q=10": all_pairs,
}
