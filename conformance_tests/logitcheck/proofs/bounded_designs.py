"""Designs, codings and the likelihood, by passing symbols through the reference itself."""

from itertools import product

import numpy as np
import sympy

from logitcheck_reference import (
    Difference,
    Factor,
    Helmert,
    Model,
    Polynomial,
    Sum,
    Treatment,
    exact,
)
from logitcheck_reference.structure import likelihood

from .proof import bounded
from .symbols import Pairs, blocks, estimates, matrix, models


@bounded(
    "row-orders",
    "D_block = diag(Z_j), D_obs = P·D_block, P′·P = I, and η = D·β in both",
    "P′ for P",
    "n ≤ 3, K ≤ 4, q_j ≤ 2",
)
def _row_orders(twin: bool) -> Pairs:
    for model, n in product(models(4, 2, every_baseline=False), range(1, 4)):
        z, fit, p = blocks(model, n), estimates(model), exact.permutation(model, n).values
        by_logit, by_observation = (
            exact.design(model, z, rows).values for rows in ("logit", "observation")
        )
        yield by_logit, sympy.diag(*z)
        yield by_observation, (p.T if twin else p) * by_logit
        yield p.T * p, sympy.eye(p.rows)
        yield fit.predictors(z), by_logit * fit.coefficients.values
        yield fit.predictors(z, "observation"), by_observation * fit.coefficients.values


@bounded(
    "kronecker",
    "D_block = I ⊗ X and P·D_block·Q′ = X ⊗ I",
    "D_obs = X ⊗ I without Q",
    "n ≤ 4, K ≤ 5, p ≤ 3",
)
def _kronecker(twin: bool) -> Pairs:
    for model, n in product(models(5, 3, shared=True, every_baseline=False), range(1, 5)):
        x, eye = matrix("x", n, model.widths[0]), sympy.eye(len(model.logits))
        reordered = Model(
            model.categories, model.baseline, model.columns[0], "logit" if twin else "predictor"
        )
        yield exact.design(model, [x] * eye.rows), sympy.kronecker_product(eye, x)
        yield (
            exact.design(reordered, [x] * eye.rows, "observation"),
            sympy.kronecker_product(x, eye),
        )


@bounded(
    "constraints",
    "The design of θ is D·C, and its information is C′·I·C",
    "tied columns not added",
    "K ≤ 3, q_j ≤ 2, n = 2, and every way to share two names",
)
def _constraints(twin: bool) -> Pairs:
    for model in models(3, 2, every_baseline=False):
        z, size = blocks(model, 2), sum(model.widths)
        design, weights = exact.design(model, z).values, exact.symmetric_symbols("w", 2 * len(z))
        for names in product("uv", repeat=size):
            parameters = [list(names[: model.widths[0]]), list(names[model.widths[0] :])][: len(z)]
            c = exact.constraint_matrix(model, parameters).values
            tied = exact.constrained_design(model, z, parameters).values
            yield tied, design[:, : c.cols] if twin else design * c
            if size <= 3:
                yield tied.T * weights * tied, c.T * (design.T * weights * design) * c


@bounded(
    "codings",
    "Any two of the five codings are joined by one nonsingular A, with Z_B = Z_A·A",
    "A′ for A",
    "L ≤ 6",
)
def _codings(twin: bool) -> Pairs:
    for size in range(2, 7):
        tables = [
            exact.coding(Factor("f", range(size), coding)).values
            for coding in (Treatment(), Sum(), Helmert(), Difference(), Polynomial())
        ]
        for source, target in product(tables, repeat=2):
            a = exact.reparameterization(source, target).values
            yield source * (a.T if twin else a), target
            yield a * exact.reparameterization(target, source).values, sympy.eye(size)


@bounded(
    "sum-vs-treatment",
    "X_S = X_T·A for A = [[1,1,0],[0,−1,1],[0,−2,−1]], with determinant 3",
    "the misprinted A",
    "L = 3",
)
def _misprint(twin: bool) -> Pairs:
    x_t, x_s = (exact.coding(Factor("f", [*"ABC"], each)).values for each in (Treatment(), Sum()))
    a = sympy.Matrix(
        [[1, 0, 0], [-1, 1, 0], [-2, 0, -1]] if twin else [[1, 1, 0], [0, -1, 1], [0, -2, -1]]
    )
    yield x_t * a, x_s
    yield exact.determinant(a), 3


@bounded(
    "coefficient-meanings",
    "A coefficient is a level less the reference (treatment), the mean (sum) or the level before "
    "(difference)",
    "sum coding read as treatment coding",
    "L ≤ 8",
)
def _meanings(twin: bool) -> Pairs:
    for size in range(2, 9):
        effects = matrix("m", size)
        treatment, summed, steps = (
            (exact.inverse(exact.coding(Factor("f", range(size), coding))).values * effects)[1:]
            for coding in (Treatment(), Sum(), Difference())
        )
        centre = effects[-1] if twin else sum(effects) / size
        yield treatment, [each - effects[0] for each in effects[1:]]
        yield summed, [each - centre for each in effects[:-1]]
        yield steps, [effects[k] - effects[k - 1] for k in range(1, size)]


@bounded(
    "polynomials",
    "The recurrence gives orthonormal columns, and column k is orthogonal to lower powers",
    "orthogonal to its own power",
    "L ≤ 12",
)
def _polynomials(twin: bool) -> Pairs:
    for size in range(2, 13):
        columns = exact.coding(Factor("f", range(size), Polynomial())).values[:, 1:]
        yield columns.T * columns, sympy.eye(size - 1)
        products = sympy.Matrix(size, size, lambda power, score: (score + 1) ** power) * columns
        lower = [products[power, k] for k in range(size - 1) for power in range(k + 1 + twin)]
        yield lower, [0] * len(lower)


@bounded(
    "score-and-information",
    "The score and the information are the derivatives of the log-likelihood",
    "no blocks between logits",
    "K ≤ 3, q_j ≤ 2, any baseline, for one row (rows add)",
)
def _derivatives(twin: bool) -> Pairs:
    for model in models(3, 2):
        z, fit, counts = blocks(model, 1), estimates(model), matrix("y", 1, len(model.categories))
        beta, eta = fit.coefficients.values, fit.predictors(z).values
        own = sum(counts[at] * each for at, each in zip(model.logit_positions, eta, strict=True))
        loglik = own - sum(counts) * sympy.log(1 + sum(map(sympy.exp, eta)))
        # With a symbol for each exponential, both sides are rational functions.
        odds = {
            sympy.exp(power * each): sympy.Symbol(f"w{j}") ** power
            for (j, each), power in product(enumerate(eta), (1, 2))
        }
        table = np.array(fit.probabilities(z).values.xreplace(odds))
        gradient = sympy.Matrix([loglik]).jacobian(beta)
        arrays = list(map(np.array, z))
        yield (
            list(gradient.xreplace(odds)),
            list(likelihood.score(model, arrays, table, np.array(counts))),
        )
        information = likelihood.information(model, arrays, table, np.array([sum(counts)]))
        if twin:
            information[: model.widths[0], model.widths[0] :] = 0
        yield -gradient.jacobian(beta).xreplace(odds), sympy.Matrix(information)


@bounded(
    "saturated",
    "The closed form reproduces the table, inverts the information, and has Var Δ_ab = 1/y_a + "
    "1/y_b",
    "1/y_a − 1/y_b",
    "K ≤ 4, any baseline, and 2 groups at any x",
)
def _saturated(twin: bool) -> Pairs:
    x = sympy.Matrix([[1, 0], [1, sympy.Symbol("x", positive=True)]])
    for model in (each for each in models(4, 2, shared=True) if each.widths[0] == 2):
        size = len(model.categories)
        y = sympy.Matrix(2, size, lambda i, j: sympy.Symbol(f"y_{i}_{j}", positive=True))
        fit, totals = exact.saturated_fit(model, x, y), np.array(y).sum(axis=1)
        eta = fit.predictors(x, "observation").values.applyfunc(
            lambda each: sympy.expand(sympy.expand_log(each))
        )
        yield (
            list(eta),
            [
                sympy.log(y[i, j]) - sympy.log(y[i, model.baseline_position])
                for i in (0, 1)
                for j in model.logit_positions
            ],
        )
        found = fit.log_odds(0, size - 1, list(x[1, :])).variance
        yield found, 1 / y[1, 0] + (-1 if twin else 1) / y[1, -1]
        if size <= 3:
            information = likelihood.information(
                model, [np.array(x)] * (size - 1), np.array(y) / totals[:, None], totals
            )
            yield sympy.Matrix(information) * fit.covariance.values, sympy.eye(2 * size - 2)
