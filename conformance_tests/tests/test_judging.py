"""The bands are as the specification states them: worked out here by hand, for small cases."""

import contextlib
import json
import math

import numpy as np
import pytest
from flint import fmpq
from hypothesis import given, settings
from hypothesis import strategies as st

from logitcheck.cases.case import Case, from_json
from logitcheck.judging.answers import Grade, Unreadable, mark, read_array
from logitcheck.judging.claims import Claim
from logitcheck.judging.exchange import Exchange
from logitcheck.judging.precision import precision_of
from logitcheck.operations import OPERATIONS
from logitcheck.protocol.messages import Breach, Conventions, Reply, parse_reply
from logitcheck.protocol.translation import Translation

U = 2.0**-24
SINGLE, DOUBLE, EXACT = map(precision_of, ("float32", "float64", "exact"))
PAIR = {"categories": ["a", "b", "c"], "baseline": "a"}
WALD = PAIR | {
    "contrast": [2, -1],
    "coefficients": [3, 4],
    "covariance": [[4, 1], [1, 9]],
    "level": 0.5,
}


def gamma(k):
    return k * U / (1 - k * U)


def expected(operation, args, precision=SINGLE):
    case = Case(operation, from_json(args)).in_arithmetic(precision.arithmetic)
    with np.errstate(all="ignore"):
        return OPERATIONS[operation].expect(case, precision)


def assert_radii(quantity, should, scale, slack=1e-4):
    for band, radius in (
        (quantity.should, should),
        (quantity.must, should + slack * np.asarray(scale)),
    ):
        np.testing.assert_allclose(band.high - quantity.value, radius, rtol=1e-7, atol=1e-14)
        np.testing.assert_allclose(quantity.value - band.low, radius, rtol=1e-7, atol=1e-14)


def test_the_band_of_a_predictor():
    args = {"blocks": [[[3, -4]], [[2]]], "coefficients": [2, 1, -2], "rows": "logit"}
    quantity = expected("predictors", args)["result"]
    assert quantity.value.tolist() == [2, -4]
    assert_radii(quantity, np.array([gamma(2) * 10, gamma(1) * 4]), 1 + 5 * 3)


def test_the_band_of_a_probability():
    args = PAIR | {"blocks": [[[2]], [[1]]], "coefficients": [1.5, -2]}
    eta, total = np.array([0, 3, -2]), math.log(1 + math.exp(3) + math.exp(-2))
    rho = (
        gamma(1) * (abs(eta - total) + total + 2 * math.log(3)) + gamma(8) * math.log(3) + gamma(20)
    )
    error = np.expm1(rho + gamma(1) * (abs(eta) + 3))
    assert_radii(
        expected("probabilities", args)["result"], [np.exp(eta - total) * error], 1 + 2 * 2.5
    )


def test_the_band_of_the_information():
    args = PAIR | {"blocks": [[[2]], [[-1]]], "coefficients": [0, 0], "totals": [9]}
    r = math.expm1(gamma(1) * 4 * math.log(3) + gamma(8) * math.log(3) + gamma(20))
    weight = 9 * ((1 + r) ** 2 * (1 + gamma(10)) - 1)
    assert_radii(
        expected("information", args)["result"], weight * np.array([[16, 2], [2, 4]]) / 9, 36
    )


def test_the_bands_of_an_inference():
    fields, z = expected("wald", WALD), 0.6744897501960817
    t_estimate, t_variance = gamma(2) * 10, gamma(9) * 7**2
    s_estimate, s_variance = 1 + 5 * math.sqrt(5), 5 * math.sqrt(99)
    assert_radii(fields["estimate"], t_estimate, s_estimate)
    assert_radii(fields["variance"], t_variance, s_variance)
    se = math.sqrt(21)
    for band, slack in ("should", 0), ("must", 1e-4):
        t_s = se - math.sqrt(21 - t_variance - slack * s_variance)
        t_z = gamma(2) * math.sqrt(2 * math.pi) * math.exp(z * z / 2) + (gamma(8) + slack) * z
        t_0 = t_estimate + slack * s_estimate + z * t_s + t_z * (se + t_s)
        end = t_0 + gamma(3) * (2 + z * se + t_0)
        assert getattr(fields["se"], band).high - se == pytest.approx(t_s + gamma(2) * (se + t_s))
        assert getattr(fields["lower"], band).high - (2 - z * se) == pytest.approx(end)
        low, high = getattr(fields["exp_upper"], band)
        assert high == pytest.approx(math.exp(2 + z * se + end) * (1 + gamma(17)), rel=1e-11)
        assert low == pytest.approx(math.exp(2 + z * se - end) * (1 - gamma(17)), rel=1e-11)


def test_parts_that_cancel_still_count():
    args = WALD | {"point": [[2], [1]], "versus": [[2], [1]], "a": "b", "b": "b"}
    assert_radii(expected("log_odds_ratio", args)["estimate"], gamma(4) * 8 * 3, 1 + 8 * 5)


def test_the_bands_of_a_linear_map():
    args = {"matrices": [[[1, -2], [0, 2]]], "coefficients": [3, 4], "covariance": [[4, 1], [1, 9]]}
    fields = expected("recode", args)
    assert_radii(fields["coefficients"], gamma(2) * np.array([11, 8]), 3 * 5)
    assert_radii(fields["covariance"], gamma(9) * np.outer([8, 6], [8, 6]), 9 * math.sqrt(99))


def test_the_band_of_a():
    args = {"source": [[2, 0], [0, 1], [0, 0]], "target": [[6, 0], [4, 12], [0, 0]]}
    error = gamma(2 * 10) * 4
    bound = 2 * error / (1 - error) * np.array([[5, 12], [5, 12]])
    assert_radii(expected("reparameterization", args)["result"], bound, 13)


@pytest.mark.parametrize(
    ("scheme", "should", "scale"),
    [("helmert", 0, 1), ("difference", gamma(2), 1), ("polynomial", gamma(17), 1)],
)
def test_the_bands_of_codings(scheme, should, scale):
    args = {"levels": [*"abc"], "values": ["a"], "scheme": scheme, "reference": None}
    assert_radii(expected("coding", args)["result"], np.full((1, 3), should), scale)
    radius = expected("coding", args, DOUBLE)["result"].radius.max()
    assert radius == pytest.approx(1e-8 if scheme == "polynomial" else 1e-10, rel=1e-3)


def test_declared_digits_only_lower_the_claim():
    assert [precision_of("float64", digits).slack for digits in (None, 6, 15)] == [
        1e-10,
        1e-6,
        1e-10,
    ]


def graded(result, args=WALD, precision=DOUBLE, operation="wald"):
    case = Case(operation, from_json(args)).in_arithmetic(precision.arithmetic)
    translation = Translation(case, Conventions())
    exchange = Exchange(
        case, OPERATIONS[operation], precision, translation, expected(operation, args, precision)
    )
    with np.errstate(all="ignore"):
        exchange.take(Reply(1, result))
    return exchange.worst()


@pytest.mark.parametrize(
    ("estimate", "grade"),
    [
        (2, Grade.RIGHT),
        (2 + 1e-15, Grade.RIGHT),
        ([2], Grade.RIGHT),
        ([[2]], Grade.RIGHT),
        ([[3]], Grade.WRONG),
        (2 + 1e-12, Grade.IMPRECISE),
        (2 - 1e-9, Grade.IMPRECISE),
        (2 + 2e-9, Grade.WRONG),
        (2 - 2e-9, Grade.WRONG),
        *[
            (odd, Grade.WRONG)
            for odd in ("nan", "inf", "-inf", None, True, [2, 2], [], "2.0", {}, 10**400)
        ],
    ],
)
def test_grades(estimate, grade):
    assert graded({"estimate": estimate}).grade is grade


def test_digits_are_counted_against_the_scale():
    assert graded({"estimate": 2 + (3 + 5 * math.sqrt(5)) * 1e-6}).digits == pytest.approx(
        6, abs=1e-3
    )
    assert graded({"estimate": 2}).digits == 17
    assert graded({"estimate": "nan"}).digits == 0


def test_an_answer_with_no_fields_is_not_judged():
    assert graded({"other": 1}).grade is Grade.UNJUDGED
    assert graded([2]).grade is Grade.WRONG
    args = {"matrices": [[[1]]], "coefficients": [1], "covariance": [[1]]}
    assert (
        graded({"coefficients": [1]}, args, operation="recode").reason
        == "answered without `covariance`"
    )


@pytest.mark.parametrize(("precision", "size"), [(DOUBLE, 800), (SINGLE, 100)])
def test_overflow_and_underflow_are_right_only_where_they_happen(precision, size):
    large, small = (WALD | {"coefficients": [sign * size / 2, 0]} for sign in (1, -1))
    for answer in ("inf", None, math.inf):
        assert graded({"exp_estimate": answer}, large, precision).grade is Grade.RIGHT
    assert graded({"exp_estimate": 0}, small, precision).grade is Grade.RIGHT
    for answer, args in (
        (1e30, large),
        ("nan", large),
        ("-inf", large),
        (1e-30, small),
        (-1e-50, WALD),
    ):
        assert graded({"exp_estimate": answer}, args, precision).grade is Grade.WRONG


def test_a_nan_se_is_a_warning_only_where_the_variance_vanishes():
    flat = WALD | {"covariance": [[1, 2], [2, 4]]}
    assert graded({"se": "nan", "variance": -1e-16}, flat).grade is Grade.IMPRECISE
    assert graded({"variance": "nan"}, flat).grade is Grade.WRONG
    assert graded({"se": "nan"}).grade is Grade.WRONG


def test_a_vacuous_bound_judges_nothing_but_nan():
    args = PAIR | {"blocks": [[[100]], [[0]]], "coefficients": [0, 100]}
    quantity = expected("probabilities", args)["result"]
    assert mark(quantity, np.full((1, 3), 1 / 3), SINGLE).grade is Grade.UNJUDGED
    assert mark(quantity, np.full((1, 3), np.nan), SINGLE).grade is Grade.WRONG


def test_exact_answers_must_be_exact():
    thirds = WALD | {"coefficients": ["1/3", 0]}
    assert graded({"estimate": "4/6", "se": math.sqrt(21)}, thirds, EXACT).grade is Grade.RIGHT
    for wrong in (2 / 3, "666666666666666666667/1000000000000000000000", "1/0", "nan"):
        assert graded({"estimate": wrong}, thirds, EXACT).grade is Grade.WRONG
    assert read_array([0.5, 2, "-3/8"], EXACT, exact=True).tolist() == [fmpq(1, 2), 2, fmpq(-3, 8)]


def test_a_float32_may_be_written_in_its_shortest_form():
    args = {"blocks": [[[0.1]]], "rows": "logit"}
    assert graded([[0.1]], args, SINGLE, "design").grade is Grade.RIGHT
    assert graded([[np.nextafter(0.1, 1).item()]], args, DOUBLE, "design").grade is Grade.WRONG


def test_claims_carry_their_radii():
    a, b = (
        Claim(np.array([1.0, -2]), np.array([0.5, 0.25])),
        Claim(np.array([3.0, 1]), np.array([1, 0.0])),
    )
    assert ((a @ b).value, (a @ b).radius) == (1, 0.5 * 4 + 0.25 + 1)
    assert (a - b).radius.tolist() == [1.5, 0.25]
    assert a.agrees_with(Claim.known(np.array([1.5, -2.25])))
    assert not a.agrees_with(Claim.known(np.array([1.5, -2.5])))


JSON = st.recursive(
    st.none()
    | st.booleans()
    | st.integers()
    | st.floats()
    | st.text(max_size=6)
    | st.sampled_from(["1/3", "nan", "1/0"]),
    lambda inner: (
        st.lists(inner, max_size=3)
        | st.dictionaries(st.sampled_from(["estimate", "se", "x"]), inner)
    ),
    max_leaves=8,
)
REPLIES = st.fixed_dictionaries(
    {},
    optional={"id": st.just(1) | JSON}
    | dict.fromkeys(["result", "error", "unsupported", "changed"], JSON),
)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(st.binary(max_size=30) | (REPLIES | JSON).map(lambda value: json.dumps(value).encode()))
def test_any_line_is_a_reply_or_a_breach(line):
    with contextlib.suppress(Breach):
        reply = parse_reply(line)
        assert isinstance(reply.id, int)
        assert [
            key for key in ("error", "unsupported") if getattr(reply, key) is not None
        ] or "result" in json.loads(line)


@settings(derandomize=True, database=None, deadline=None, max_examples=400)
@given(JSON, st.sampled_from([DOUBLE, SINGLE, EXACT]))
def test_no_stray_result_passes_or_raises(result, precision):
    args = {"blocks": [[[17.25, -3]]], "rows": "logit"}
    assert graded(result, args, precision, "design").grade is Grade.WRONG
    assert graded(result, WALD | {"coefficients": [17.25, 4]}, precision).grade in (
        Grade.WRONG,
        Grade.UNJUDGED,
    )


@pytest.mark.parametrize(
    ("raw", "message"),
    [
        ([[1], [1, 2]], "ragged"),
        ([[1], 2], "ragged"),
        ([[[1]]], "nested"),
        ([0] * 100_001, "far larger"),
    ],
)
def test_unreadable_arrays_name_the_cause(raw, message):
    with pytest.raises(Unreadable, match=message):
        read_array(raw, DOUBLE)
