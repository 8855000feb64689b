import numpy as np
import pytest
from flint import arb, ctx, fmpq
from scipy.optimize import linprog
from statsmodels.datasets import anes96
from statsmodels.discrete.discrete_model import MNLogit

from logitcheck_reference import (
    EntryError,
    Model,
    ModelError,
    RankError,
    SeparationError,
    ShapeError,
    numeric,
)
from logitcheck_reference.certified import fitting
from logitcheck_reference.structure import likelihood

MODEL = Model(["A", "B", "C"], "A", ["one", "x"])
X, TABLE = [[1, 0], [1, 1]], [[2, 3, 5], [7, 4, 1]]


def test_the_certified_fit_encloses_the_closed_form_to_thirty_digits():
    beta, sigma = fitting.fit(MODEL, X, TABLE)
    with ctx.workprec(400):
        for ball, odds in zip(
            beta, (fmpq(3, 2), fmpq(8, 21), fmpq(5, 2), fmpq(2, 35)), strict=True
        ):
            assert ball.contains(arb(odds).log())
            assert 0 < ball.rad() < 1e-30
        assert sigma[1, 1].contains(arb(fmpq(103, 84)))
        assert sigma[1, 3].contains(arb(fmpq(9, 14)))
    assert max(ball.rad() for ball in sigma.flat) < 1e-30


def test_more_digits_and_exact_entries_in_predictor_order():
    model = Model(MODEL.categories, "C", ["one", "x"], "predictor")
    beta, _ = fitting.fit(model, np.array([[1, 0], [1, fmpq(1, 3)]], object), TABLE, digits=80)
    with ctx.workprec(600):
        assert beta[2].contains(3 * arb(fmpq(35, 2)).log())
    assert beta[2].rad() < 1e-80


def test_the_election_study_agrees_with_statsmodels():
    data = anes96.load_pandas().data.assign(one=1.0)
    x, y = data[["one", "logpopul", "selfLR", "age", "educ", "income"]], data["PID"].astype(int)
    model, theirs = Model(range(7), 0, list(x)), MNLogit(y.to_numpy(), x.to_numpy()).fit(disp=0)
    ours, balls = numeric.fit(model, x, np.eye(7)[y]), fitting.fit(model, x, np.eye(7)[y])
    assert ours.log_likelihood == pytest.approx(theirs.llf, abs=1e-9)
    for beta, sigma in (ours.coefficients, ours.covariance), balls:
        np.testing.assert_allclose(np.asarray(beta, float), theirs.params.ravel("F"), atol=1e-10)
        np.testing.assert_allclose(np.asarray(sigma, float), theirs.cov_params(), atol=1e-10)


@pytest.mark.parametrize("n", [60, 5000, 50_000])
def test_different_predictors_zero_the_score_at_every_size(n):
    model = Model([*"pqrs"], "r", {"p": [*"ab"], "q": ["a"], "s": [*"abc"]})
    random = np.random.default_rng(n)
    z = np.column_stack([np.ones(n), random.normal(2000, 10, n), random.normal(0, 1e-5, n)])
    blocks = [z[:, :width] for width in model.widths]
    truth = numeric.Estimates(model, [-200, 0.1, -0.5, 100, -0.05, 1e5])
    counts = random.multinomial(random.integers(0, 3, n), truth.probabilities(blocks).values)
    steps = []
    fit = numeric.fit(model, blocks, counts, lambda: steps.append(1))
    score = likelihood.score(model, blocks, fit.probabilities(blocks).values, counts)
    assert score @ fit.covariance.values @ score < 1e-15
    information = fit.information(blocks, counts.sum(axis=1)).values
    scale = np.sqrt(information.diagonal())
    np.testing.assert_allclose(
        (information @ fit.covariance.values) / scale[:, None] * scale, np.eye(6), atol=1e-7
    )
    assert 2 <= len(steps) <= 9


def test_a_steep_but_finite_fit_is_found():
    x = np.array([*range(-50, 0), *range(1, 51), 0.01, -0.01])
    counts = np.eye(2)[[0] * 50 + [1] * 50 + [0, 1]]
    fit = numeric.fit(Model([*"ny"], "n", ["x"]), x[:, None], counts)
    slope = float(fitting.fit(fit.model, x[:, None], counts).coefficients[0])
    assert fit.coefficients.values[0] == pytest.approx(slope, rel=1e-10)
    assert slope > 4


def is_separated(x, counts):
    """The whole linear program, written out."""
    blocks = np.eye(3)[:, 1:]
    margins = np.array(
        [np.kron(blocks[y] - blocks[k], x[i]) for i, y in np.argwhere(counts) for k in range(3)]
    )
    return (
        linprog(-margins.sum(axis=0), -margins, np.zeros(len(margins)), bounds=(-1, 1)).fun < -1e-7
    )


def test_separation_is_refused_exactly_when_it_is_there():
    random, seen = np.random.default_rng(0), set()
    for _ in range(150):
        n = random.integers(4, 12)
        x = np.column_stack([np.ones(n), [0, 1, *random.integers(-3, 4, n - 2)]])
        counts = np.eye(3)[random.integers(3, size=n)]
        try:
            numeric.fit(MODEL, x, counts)
            refused = False
        except SeparationError:
            refused = True
        assert refused == is_separated(x, counts)
        seen.add(refused)
    assert seen == {True, False}


@pytest.mark.parametrize(
    ("x", "counts", "error", "message"),
    [
        (X, [[2, 3, 5], [7, 4, 0]], SeparationError, "these coefficients grow: C:x$"),
        (X, [[2, 0, 5], [7, 0, 1]], SeparationError, "'B' is never observed"),
        (X, [[0, 0, 0], [0, 0, 0]], SeparationError, "no observations"),
        ([[1, 2], [1, 2]], TABLE, RankError, "the column x is a linear combination of one"),
        ([[1, 0], [1, 0]], TABLE, RankError, "the column x is 0 in every observation"),
        (X, [[2, 3, 5], [0, 0, 0]], RankError, "the column x is 0 in every observation"),
        (X, [[2, 3, 5], [7, -4, 1]], EntryError, "observation 2 has a negative count"),
        (X, [[2, 3], [7, 4]], ShapeError, "need 2 × 3 counts, got 2 × 2"),
    ],
)
def test_data_with_no_single_estimate_name_the_cause(x, counts, error, message):
    for fit in numeric.fit, fitting.fit:
        with pytest.raises(error, match=message):
            fit(MODEL, x, counts)


def test_a_wrong_start_is_never_certified(monkeypatch):
    wrong = numeric.Fit(MODEL, [9, 9, 9, 9], np.eye(4) * 1e-9)
    monkeypatch.setattr(fitting, "float_fit", lambda *_: wrong)
    with pytest.raises(ModelError, match="certify"):
        fitting.fit(MODEL, X, TABLE)
