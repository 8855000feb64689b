from itertools import combinations, permutations

import numpy as np
import pytest
import sympy

from logitcheck_reference import (
    CovarianceError,
    EntryError,
    Factor,
    LabelError,
    Model,
    RankError,
    ShapeError,
    SpanError,
    Sum,
    exact,
    numeric,
)

MODEL = Model(["A", "B", "C"], "A", ["one", "x"])
UNEVEN = Model([*"pqrs"], "r", {"p": ["one", "x"], "q": ["one"], "s": ["one", "w", "x"]})
log, Q = sympy.log, sympy.Rational
# The saturated fit of the counts (2, 3, 5) at x = 0 and (7, 4, 1) at x = 1.
BETA = [log(Q(3, 2)), log(Q(8, 21)), log(Q(5, 2)), log(Q(2, 35))]


def saturated():
    information = exact.Estimates(MODEL, BETA).information([[1, 0], [1, 1]], [10, 12]).values
    return exact.Estimates(MODEL, BETA, information.applyfunc(sympy.simplify).inv())


def random_fit(path, model):
    random, size = np.random.default_rng(1), sum(model.widths)
    factor = random.integers(-3, 4, (size, size))
    return path.Estimates(model, random.integers(-8, 9, size) / 4, factor @ factor.T / 8)


def floats(inference):
    return [float(value) for value in inference.as_dict().values()]


def test_the_saturated_table_exactly():
    ratio = saturated().log_odds_ratio("B", "C", at=[1, 1], versus=[1, 0])
    assert sympy.simplify(ratio.exp_estimate) == Q(20, 3)
    assert ratio.variance == Q(107, 60)
    assert ratio.quantity == "odds ratio of B against C"
    table = saturated().probabilities([[1, 0]])
    assert sympy.simplify(table.at(1, "C")) == Q(1, 2)


def test_the_wald_interval(path):
    fit, level, ends = saturated(), 0.9, (-2.786485, 0.856323)
    slope = path.Estimates(MODEL, fit.coefficients, fit.covariance).wald([0, 1, 0, 0], level)
    assert (float(slope.lower), float(slope.upper)) == pytest.approx(ends, abs=1e-6)
    assert float(slope.exp_lower) == pytest.approx(np.exp(ends[0]), rel=1e-6)
    assert "exp_upper" in repr(slope)


def test_the_symbolic_variance_has_the_block_form():
    sigma, point = exact.symmetric_symbols("s", 6), [["a", "b"], ["c"], ["d", "e", "f"]]
    inference = exact.Estimates(UNEVEN, sympy.symbols("b:6"), sigma).log_odds("p", "s", point)
    zp, zs = (sympy.Matrix(sympy.symbols(point[j], real=True)) for j in (0, 2))
    block = zp.T * sigma[:2, :2] * zp + zs.T * sigma[3:, 3:] * zs - 2 * zp.T * sigma[:2, 3:] * zs
    assert inference.variance == block[0].expand()


def test_the_two_arithmetics_agree():
    blocks = [[[1, 0.5], [1, -2]], [[1], [3]], [[1, 2, 0.25], [0, 1, 1]]]
    point, versus = ([block[i] for block in blocks] for i in (0, 1))
    slow, fast = random_fit(exact, UNEVEN), random_fit(numeric, UNEVEN)
    for ask in (
        lambda fit: fit.predictors(blocks, "observation"),
        lambda fit: fit.probabilities(blocks),
        lambda fit: fit.information(blocks, [3, 5]),
        lambda fit: fit.information(blocks),
        lambda fit: fit.rebase("q").covariance,
        lambda fit: floats(fit.log_odds_ratio("s", "p", point, versus, 0.8)),
    ):
        np.testing.assert_allclose(ask(fast), np.asarray(ask(slow), float), rtol=1e-13)


@pytest.mark.parametrize("with_versus", [False, True])
def test_all_pairs_agree_with_one_at_a_time(with_versus):
    fit, random = random_fit(numeric, UNEVEN), np.random.default_rng(2)
    at, versus = ([random.normal(size=(3, width)) for width in UNEVEN.widths] for _ in range(2))
    pairs = fit.all_pairs(at, versus if with_versus else None, 0.9)
    assert list(pairs) == list(combinations("pqrs", 2))
    for (a, b), many in pairs.items():
        here, there = ([block[2] for block in blocks] for blocks in (at, versus))
        one = (
            fit.log_odds_ratio(a, b, here, there, 0.9)
            if with_versus
            else fit.log_odds(a, b, here, 0.9)
        )
        assert many.quantity == one.quantity
        np.testing.assert_allclose([each[2] for each in many.as_dict().values()], floats(one))


def test_predictor_order_holds_going_in_and_coming_out(path):
    fit, order = random_fit(path, MODEL), [0, 2, 1, 3]
    model = Model(MODEL.categories, "A", ["one", "x"], "predictor")
    beta, sigma = (
        np.asarray(fit.coefficients)[order],
        np.asarray(fit.covariance)[np.ix_(order, order)],
    )
    other = path.Estimates(model, beta, sigma)
    assert floats(other.log_odds("C", "B", [1, 3])) == floats(fit.log_odds("C", "B", [1, 3]))
    contrast = path.contrast(model, "B", "C", [1, 3])
    assert np.asarray(contrast).tolist() == [1, -1, 3, -3]
    assert floats(other.wald(contrast)) == floats(fit.log_odds("B", "C", [1, 3]))
    rebased, t = other.rebase("C"), path.rebasing_matrix(model, "C")
    assert rebased.coefficients.at(("B", "x")) == fit.rebase("C").coefficients.at(("B", "x"))
    assert (np.asarray(t) @ beta).tolist() == np.asarray(rebased.coefficients).tolist()
    with pytest.raises(LabelError, match="not the model's coefficients"):
        fit.wald(contrast)


def test_a_new_baseline_changes_no_pair_even_with_nested_predictors(path):
    fit = random_fit(path, UNEVEN)
    rebased = fit.rebase("q")
    assert rebased.model.columns == (("one", "x"), ("one",), ("one", "w", "x"))
    point = [[1, 2], [1], [1, 5, 2]]
    for a, b in permutations("pqrs", 2):
        assert floats(rebased.log_odds(a, b, point)) == pytest.approx(
            floats(fit.log_odds(a, b, point))
        )
    with pytest.raises(SpanError, match=r"its logit uses \['x'\], which the logit of 'q' lacks"):
        fit.rebase("p")


def test_recoding_takes_its_names_from_a(path):
    treatment, summed = (path.coding(Factor("f", [*"ABC"], *coding)) for coding in ([], [Sum()]))
    fit = random_fit(path, Model(["x", "y", "z"], "y", summed.columns))
    recoded = fit.recode(path.reparameterization(treatment, summed))
    assert recoded.model.columns == (treatment.columns,) * 2
    before, after = (
        f.log_odds("x", "z", np.asarray(z)[2]) for f, z in ((fit, summed), (recoded, treatment))
    )
    assert floats(after) == pytest.approx(floats(before))


def test_unnamed_recodings_are_shared_only_if_equal(path):
    fit = path.Estimates(MODEL, {"C": [3, 4], "B": [1, 2]})
    shared = fit.recode([[1, 1], [0, 2]])
    assert np.asarray(shared.rebase("B").coefficients).tolist() == [-3, -4, 4, 4]
    with pytest.raises(SpanError):
        fit.recode([[[1, 1], [0, 2]], [[1, 0], [0, 1]]]).rebase("B")
    with pytest.raises(RankError, match="recoding matrix of 'B'"):
        fit.recode([[1, 1], [2, 2]])


def test_extreme_logits():
    fit = numeric.Estimates(Model([*"abc"], "a", ["one"]), [709.5, 709.4], np.eye(2))
    np.testing.assert_allclose(
        fit.probabilities([[1], [-2]]), [[0, 0.52497919, 0.47502081], [1, 0, 0]], atol=1e-8
    )
    assert fit.log_odds("b", "a", [2]).exp_estimate == np.inf
    # 1 − p would be 0 here.
    information = numeric.Estimates(Model([*"ab"], "a", ["one"]), [50]).information([[1]])
    assert information.values[0, 0] == pytest.approx(np.exp(-50), rel=1e-14, abs=0)


def test_estimates_keep_their_own_copy():
    beta, sigma = np.ones(4), np.eye(4)
    fit = numeric.Estimates(MODEL, beta, sigma)
    beta[0] = sigma[0, 0] = fit.coefficients.values[0] = 9
    assert floats(fit.wald([1, 0, 0, 0]))[:2] == [1, 1]


def test_a_singular_covariance_is_accepted(path):
    inference = path.Estimates(MODEL, [1, 2, 1, 2], np.ones((4, 4))).log_odds("B", "C", [1, 2])
    assert floats(inference) == [0, 0, 0, 0, 0, 1, 1, 1]


@pytest.mark.parametrize(
    ("covariance", "error", "message"),
    [
        ([[1, 2], [2, 1]], CovarianceError, "not positive semidefinite"),
        ([[1e-30, 0], [0, -1e-30]], CovarianceError, "not positive semidefinite"),
        ([[0, 1], [1, 1]], CovarianceError, "semidefinite|variance 0"),
        ([[1, 0.5], [0.25, 1]], CovarianceError, "not symmetric"),
        ([[1]], ShapeError, "2 coefficients need a 2 × 2 covariance, got 1 × 1"),
    ],
)
def test_bad_covariances(path, covariance, error, message):
    with pytest.raises(error, match=message):
        path.Estimates(Model([*"abc"], "a", ["one"]), [0, 0], covariance)


@pytest.mark.parametrize(
    "covariance", [[[-1, "s"], ["s", "t"]], [[1, sympy.sqrt(2)], [sympy.sqrt(2), 1]]]
)
def test_bad_covariances_that_are_not_rational(covariance):
    with pytest.raises(CovarianceError, match="semidefinite"):
        exact.Estimates(Model([*"abc"], "a", ["one"]), [0, 0], covariance)


@pytest.mark.parametrize(
    ("ask", "error", "message"),
    [
        (lambda fit: fit.log_odds("B", "b", [1, 1]), LabelError, "unknown category 'b'"),
        (lambda fit: fit.log_odds("B", "C", [1, 1], 95), EntryError, "between 0 and 1, got 95"),
        (lambda fit: fit.log_odds("B", "C", [1, 1], 1), EntryError, "between 0 and 1"),
        (lambda fit: fit.log_odds("B", "C", [1, 1], 0), EntryError, "between 0 and 1"),
        (lambda fit: fit.log_odds("B", "C", [1, 1], "x"), EntryError, "confidence level"),
        (lambda fit: fit.wald([1, 1, 1]), ShapeError, "need 4 coefficients, got 3"),
        (lambda fit: fit.information([[1, 1]], [1, 1]), ShapeError, "need 1 totals, got 2"),
        (lambda fit: fit.information([[1, 1]], [-1]), EntryError, "observation 1 is negative"),
        (lambda fit: fit.coefficients.at(("A", "x")), LabelError, "unknown label"),
        (lambda fit: type(fit)(MODEL, [1] * 4).wald([1] * 4), CovarianceError, "no covariance"),
    ],
)
def test_bad_questions(path, ask, error, message):
    with pytest.raises(error, match=message):
        ask(random_fit(path, MODEL))
