"""Labels, messages and numerical corners that the other tests leave open."""

import numpy as np
import pytest
from flint import arb, ctx, fmpq
from scipy.special import softmax

from logitcheck_reference import (
    EntryError,
    Factor,
    Labelled,
    Model,
    ModelError,
    RankError,
    SeparationError,
    exact,
    numeric,
)
from logitcheck_reference.certified import balls, fitting
from logitcheck_reference.certified.rationals import rationals
from logitcheck_reference.numeric.newton import CHUNK
from logitcheck_reference.structure.codings import named_coding

MODEL = Model(["A", "B", "C"], "A", ["one", "x"])
X, TABLE, BETA = [[1, 0], [1, 1]], [[2, 3, 5], [7, 4, 1]], [1, 2, 3, 5]


def test_results_carry_their_labels(path):
    fit = path.Estimates(MODEL, BETA)
    by_logit, by_observation = (
        [(row.observation, row.logit) for row in fit.predictors(X, rows).rows]
        for rows in ("logit", "observation")
    )
    assert by_logit == [(1, "B"), (2, "B"), (1, "C"), (2, "C")]
    assert by_observation == sorted(by_logit)
    p = path.permutation(MODEL, 2)
    assert list(p.rows) == list(fit.predictors(X, "observation").rows)
    assert list(p.columns) == list(fit.predictors(X).rows)
    assert list(fit.probabilities(X).rows) == [1, 2]
    assert path.constraint_matrix(MODEL, ["a", "b"]).rows == MODEL.coefficients
    assert path.rebasing_matrix(MODEL, "C").rows == fit.rebase("C").model.coefficients


def test_the_coefficient_order_survives_a_change_of_coordinates(path):
    fit = path.Estimates(Model(MODEL.categories, "A", ["one", "x"], "predictor"), BETA)
    recoded = fit.recode([[1, 1], [0, 1]])
    assert list(recoded.coefficients.values) == [4, 7, 3, 5]
    assert recoded.model.columns[0] == ("recoded 1", "recoded 2")
    assert list(fit.rebase("C").coefficients.values) == [-2, -1, -5, -2]


def test_a_labelled_vector_serves_every_logit(path):
    point = Labelled(np.array([1, 7]), ["one", "x"])
    assert list(path.contrast(MODEL, "B", "C", point).values) == [1, 7, -1, -7]


@pytest.mark.parametrize(
    ("call", "named"),
    [
        (lambda p: p.Estimates(MODEL, [1, 2, None, 4]), "coefficients"),
        (lambda p: p.Estimates(MODEL, BETA, [1, 2, 3, 4]), "covariance"),
        (lambda p: p.Estimates(MODEL, BETA).predictors([[1]]), "blocks"),
        (lambda p: p.Estimates(MODEL, BETA).probabilities([[1]]), "blocks"),
        (lambda p: p.Estimates(MODEL, BETA).information(X, [[1]]), "totals"),
        (lambda p: p.Estimates(MODEL, BETA).log_odds("A", "B", [1]), "design vectors"),
        (lambda p: p.Estimates(MODEL, BETA).recode([[1]]), "recoding matrices"),
        (lambda p: p.contrast(MODEL, "A", "B", [1]), "design vectors"),
        (lambda p: p.reparameterization(X, [1, 2]), "target"),
    ],
)
def test_an_error_names_the_argument(path, call, named):
    with pytest.raises(ModelError, match=named):
        call(path)


@pytest.mark.parametrize(("scheme", "column"), [("treatment", [1, 0]), ("sum", [-1, 1])])
def test_a_named_coding_of_two_levels_takes_its_reference(path, scheme, column):
    factor = Factor("f", ["a", "b"], named_coding(scheme, "b" if scheme == "treatment" else "a"))
    assert list(path.coding(factor).values[:, 1]) == column


def test_a_deficient_source_is_not_rescued_by_the_target(path):
    with pytest.raises(RankError, match="source"):
        path.reparameterization([[1, 1], [1, 1]], [[1, 1], [0, 1]])


def test_an_error_names_the_place():
    with pytest.raises(EntryError, match=r"entry \[2, 1\]"):
        numeric.design(MODEL, [[1, 0], [np.nan, 1]])
    with pytest.raises(EntryError, match="observation 2 has a negative"):
        numeric.fit(MODEL, X, [[0, 3, 5], [7, 4, -1]])
    own = Model(MODEL.categories, "A", {"B": ["one"], "C": ["one", "x", "twice"]})
    with pytest.raises(RankError, match=r"logit of 'C': the column twice is .* of x$"):
        numeric.fit(own, [[[1]] * 3, [[1, k, 2 * k] for k in range(3)]], np.ones((3, 3)))


def test_each_row_of_probabilities_is_shifted_by_its_own_largest_logit():
    table = numeric.Estimates(MODEL, [0, 1, 0, 2]).probabilities([[1, 0], [1, 900]]).values
    np.testing.assert_allclose(table, [[1 / 3] * 3, [0, 0, 1]])


def test_rank_and_span_do_not_depend_on_units():
    huge = np.diag([1e-12, 1e12])
    assert numeric.Estimates(MODEL, BETA).recode(huge).coefficients.values[1] == 2e12
    source = np.array([[1, 0], [1, 1], [1, 2]])
    with pytest.raises(ModelError, match="span"):
        numeric.reparameterization(source, 1e-12 * source**2)


def test_a_coefficient_fixed_at_zero_has_a_valid_covariance():
    fit = numeric.Estimates(MODEL, BETA, np.diag([1, 0, 1, 0]))
    assert fit.all_pairs([[1, 5]])["B", "C"].upper == pytest.approx(-17 + 1.959964 * 2**0.5)


def test_balls_agree_with_the_exact_path():
    fit, blocks = exact.Estimates(MODEL, BETA, np.eye(4, dtype=int)), [rationals(np.array(X))] * 2
    table = balls.probabilities(MODEL, blocks, rationals(np.array(BETA)))
    information = balls.information(MODEL, blocks, table, np.array([2, 3]))
    for ours, right in (table, fit.probabilities(X)), (information, fit.information(X, [2, 3])):
        np.testing.assert_allclose(ours.astype(float), np.array(right.values, float), 1e-14)
    found = balls.BallInference("", fmpq(-5), fmpq(4), fmpq(19, 20)).as_dict()
    for name, value in fit.log_odds("B", "C", [1, 1]).as_dict().items():
        assert float(found[name]) == pytest.approx(float(value), 1e-14)


def test_a_certified_fit_takes_each_logit_from_its_own_block():
    beta, _ = fitting.fit(MODEL, [X, [[1, 0], [1, 2]]], TABLE)
    with ctx.workprec(300):
        assert beta[1].contains(arb(fmpq(8, 21)).log())
        assert (2 * beta[3]).contains(arb(fmpq(2, 35)).log())


@pytest.mark.parametrize("blur", [1e-25, 10.0])
def test_nothing_is_certified_from_an_information_that_is_known_too_loosely(monkeypatch, blur):
    right = fitting._Likelihood.information
    monkeypatch.setattr(
        fitting._Likelihood, "information", lambda *args: right(*args) + arb(0, blur)
    )
    with pytest.raises(ModelError, match="too ill-conditioned"):
        fitting.fit(MODEL, X, TABLE)


def test_a_fit_that_overshoots_at_first_still_ends_at_the_maximum():
    x = np.array([[1, -40], [1, 0], [1, 1], [1, 2], [1, 300]])
    counts = np.array([[1, 0, 0], [900, 1, 1], [1, 900, 1], [1, 1, 900], [0, 1, 0]])
    table = numeric.fit(MODEL, x, counts).probabilities(x).values
    assert np.abs(x.T @ (counts - counts.sum(axis=1, keepdims=True) * table)).max() < 1e-7


def test_every_chunk_of_a_long_table_counts():
    random, n = np.random.default_rng(0), 9 * CHUNK + 5
    x = np.column_stack([np.ones(n), random.normal(size=n)])
    chances = softmax(x @ [[0, 1, -2], [0, 2, -1]], axis=1)
    counts, steps = random.multinomial(1, chances), []
    fit = numeric.fit(MODEL, x, counts, lambda: steps.append(1))
    assert steps
    assert np.abs(x.T @ (counts - fit.probabilities(x).values)).max() < 1e-7
    np.testing.assert_allclose(
        fit.covariance.values @ fit.information(x).values, np.eye(4), atol=1e-9
    )
    # A column that is 0 but for the last row is not 0.
    x[:, 1], counts[-1] = np.arange(n) == n - 1, 1
    assert np.isfinite(numeric.fit(MODEL, x, counts).coefficients.values).all()


def test_separation_is_found_in_any_units_and_names_only_its_coefficients():
    x = [[1, 0], [1, 0], [1, 1e-9]]
    with pytest.raises(SeparationError, match=r"grow: C:x$"):
        numeric.fit(MODEL, x, [[1, 1, 1], [2, 1, 1], [1, 1, 0]])
    # A row with no trials constrains nothing.
    with pytest.raises(SeparationError, match=r"grow: C:x$"):
        numeric.fit(MODEL, [[1, 0], [1, 1], [1, -1]], [[1, 1, 1], [1, 1, 0], [0, 0, 0]])
