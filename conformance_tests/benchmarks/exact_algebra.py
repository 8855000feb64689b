"""Exact and symbolic algebra, against plain sympy matrices. Sympy's cache is cleared each time."""

from itertools import combinations
from random import Random

import sympy
from sympy.core.cache import clear_cache

from logitcheck_reference import Difference, Factor, Helmert, Model, Polynomial, exact

from .timing import Comparison, timed


def between(levels: int, n: int, codings, target: float) -> Comparison:
    names = [f"level {k}" for k in range(levels)]
    values = names + Random(0).choices(names, k=n - levels)
    Random(1).shuffle(values)
    old, new = (exact.coding(Factor("f", names, coding), values).values for coding in codings)

    def theirs():
        matrix = old.solve(new)
        return matrix, old.rank(), matrix.det()

    def ours():
        matrix = exact.reparameterization(old, new).values  # It raises unless the rank is full.
        return matrix, exact.determinant(matrix)

    (baseline, expected), (seconds, actual) = (timed(f, before=clear_cache) for f in (theirs, ours))
    assert (expected[0] - actual[0]).expand().is_zero_matrix
    assert (expected[-1] - actual[-1]).expand() == 0
    solve_alone, _ = timed(lambda: old.solve(new), before=clear_cache)
    return Comparison(baseline, seconds, target, f"{solve_alone / seconds:.0f}× solve alone")


def symbolic_variances() -> Comparison:
    model = Model(range(6), 0, [f"x{k}" for k in range(6)])
    z, beta, sigma = sympy.symbols("z:6"), sympy.symbols("b:30"), exact.symmetric_symbols("s", 30)
    pairs = list(combinations(range(6), 2))
    contrasts = [exact.contrast(model, a, b, z).values for a, b in pairs]

    def ours():
        estimates = exact.Estimates(model, beta, sigma)
        return [estimates.log_odds(a, b, z).variance for a, b in pairs]

    baseline, expected = timed(
        lambda: [(c.T * sigma * c)[0].expand() for c in contrasts], before=clear_cache
    )
    seconds, actual = timed(ours, before=clear_cache)
    assert actual == expected
    return Comparison(baseline, seconds, 10)


BENCHMARKS = {
    "Exact A, rank, determinant; n=200, L=40": lambda: between(
        40, 200, [Helmert(), Difference()], 20
    ),
    "The same, from polynomial coding; n=60, L=12": lambda: between(
        12, 60, [Polynomial(), Helmert()], 50
    ),
    "Symbolic c′Σc; 15 pairs, K=6, q=6": symbolic_variances,
}
