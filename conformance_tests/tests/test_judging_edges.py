"""The judge at its edges: limits, special values, unusual replies, and what a tally adds up to."""

import math
from types import SimpleNamespace

import numpy as np
import pytest
from flint import fmpq

from logitcheck.cases.case import Case, from_json
from logitcheck.checks.check import Finding
from logitcheck.judging.answers import Grade, Mark, Unreadable, mark, read_array
from logitcheck.judging.claims import Claim
from logitcheck.judging.exchange import ask, unasked
from logitcheck.judging.precision import precision_of
from logitcheck.judging.quantity import Band, around
from logitcheck.operations import OPERATIONS
from logitcheck.protocol.messages import Breach, Conventions, Hello, Reply
from logitcheck.running.tally import Evidence, Tally
from logitcheck.specification import requirements

U, TINY = 2.0**-24, 2.0**-126
SINGLE, DOUBLE = map(precision_of, ("float32", "float64"))
ABC = {"categories": ["a", "b", "c"], "baseline": "a"}
# The estimate is 2, and its variance 21.
WALD = ABC | {
    "contrast": [2, -1],
    "coefficients": [3, 4],
    "covariance": [[4, 1], [1, 9]],
    "level": 0.5,
}


def gamma(k):
    return k * U / (1 - k * U)


def case_of(operation, args, arithmetic="float64", invalid=None):
    return Case(operation, from_json(args), invalid).in_arithmetic(arithmetic)


def expected(operation, args):
    return OPERATIONS[operation].expect(case_of(operation, args, "float32"), SINGLE)


class Scripted:
    """A candidate that gives these replies in turn, and keeps the requests."""

    def __init__(self, *replies, arithmetic="float64"):
        self.hello = Hello(list(OPERATIONS), arithmetic=arithmetic)
        self.replies, self.requests = list(replies), []

    def send(self, operation, args):
        self.requests.append(args)

    def receive(self):
        if isinstance(reply := self.replies.pop(0), Breach):
            raise reply
        return reply


def asked(reply, operation="wald", args=WALD, arithmetic="float64", invalid=None):
    case = case_of(operation, args, arithmetic, invalid)
    with np.errstate(all="ignore"):
        return ask(Scripted(reply, arithmetic=arithmetic), OPERATIONS[operation], case)


def test_the_variance_bound_counts_every_term_of_a_large_form():
    args = WALD | {"contrast": [1] * 6, "coefficients": [0] * 6, "covariance": np.eye(6).tolist()}
    assert expected("wald", args)["variance"].should.high - 6 == pytest.approx(gamma(37) * 36)


def test_the_bands_of_zero_leave_room_for_underflow():
    zeros = {"contrast": [0] * 3, "coefficients": [0] * 3, "covariance": [[0] * 3] * 3}
    fields = expected("wald", WALD | zeros)
    assert fields["estimate"].should == (-3 * TINY, 3 * TINY)
    assert fields["variance"].should == (-9 * TINY, 9 * TINY)
    args = {"blocks": [[[0, 0]]], "coefficients": [1, 1], "rows": "logit"}
    assert expected("predictors", args)["result"].should.high.tolist() == [2 * TINY]


def test_the_band_of_a_probability_depends_only_on_its_own_row():
    alone, beside = (
        expected("probabilities", ABC | {"blocks": [block] * 2, "coefficients": [1, -1]})["result"]
        for block in ([[1]], [[1], [20]])
    )
    np.testing.assert_allclose(beside.should.high[0], alone.should.high[0], rtol=1e-14)


def test_the_scale_of_a_log_odds_takes_in_logits_outside_the_pair():
    args = WALD | {"point": [[1], [20]], "a": "b", "b": "a"}
    assert expected("log_odds", args)["estimate"].scale == pytest.approx(1 + 20 * 5)


def test_a_band_is_widened_for_float64_unless_it_is_a_point():
    assert around(1.0, 0.0) == (1, 1)
    assert around(1.0, 1e-30) == (1 - 2.0**-52, 1 + 2.0**-52)


def test_enough_roundings_leave_no_bound():
    assert [SINGLE.gamma(k * 2**23) for k in (1, 2, 3)] == [1, math.inf, math.inf]


def test_only_fewer_digits_than_usual_count_as_lowered():
    lowered = [precision_of("float64", digits).lowered for digits in (None, 15, 6)]
    assert lowered == [False, False, True]


def test_each_infinity_is_right_only_where_its_own_entry_overflows():
    band = Band(np.array([-1e39, 0, 1e38]), np.array([-1e38, 1, 1e39]))
    assert band.holds(np.array([-np.inf, 0.5, np.inf]), SINGLE).all()
    assert not band.holds(np.array([np.inf, np.inf, -np.inf]), SINGLE).any()
    assert not band.holds(np.array([0, -np.inf, 0]), SINGLE).any()


@pytest.mark.parametrize(("size", "grade"), [(9000, Grade.WRONG), (11_000, Grade.UNJUDGED)])
def test_an_exponential_is_judged_until_its_logarithm_may_be_off_by_1(size, grade):
    # The estimate is 0, with a MUST radius of about 10^−4 · size.
    args = WALD | {"contrast": [1, 0], "coefficients": [0, size]}
    assert mark(expected("wald", args)["exp_estimate"], np.array(100.0), SINGLE).grade is grade


def test_an_exponentiated_end_may_be_nan_only_where_the_variance_vanishes():
    reply, flat = Reply(1, {"exp_lower": "nan"}), WALD | {"covariance": [[1, 2], [2, 4]]}
    assert asked(reply, args=flat).worst().grade is Grade.IMPRECISE
    assert asked(reply).worst().grade is Grade.WRONG


def test_the_digits_of_an_exponential_are_counted_against_the_scale_of_its_logarithm():
    answer = math.exp(2) * (1 + (2 + 5 * math.sqrt(5)) * 1e-6)
    assert asked(Reply(1, {"exp_estimate": answer})).worst().digits == pytest.approx(6, abs=1e-3)


def test_digits_run_from_none_for_a_wild_answer_to_all_for_a_right_overflow():
    assert asked(Reply(1, {"estimate": 1e6})).worst().digits == 0
    large = WALD | {"coefficients": [400, 0]}
    assert asked(Reply(1, {"exp_estimate": "inf"}), args=large).worst().digits == 17


def test_an_answer_has_the_digits_of_its_worst_field():
    variance = 21 + (21 + 5 * math.sqrt(99)) * 1e-3
    worst = asked(Reply(1, {"estimate": 2, "variance": variance})).worst()
    assert (worst.grade, worst.digits) == (Grade.WRONG, pytest.approx(3, abs=1e-3))


@pytest.mark.parametrize(
    ("operation", "args", "nest"),
    [("design", {}, lambda x: [[x]]), ("predictors", {"coefficients": [1]}, lambda x: [x])],
)
def test_an_exact_candidate_may_not_round_an_array(operation, args, nest):
    args = args | {"blocks": [[["1/3"]]], "rows": "logit"}
    for answer, grade in ("1/3", Grade.RIGHT), (1 / 3, Grade.WRONG):
        assert asked(Reply(1, nest(answer)), operation, args, "exact").worst().grade is grade


def test_the_largest_answers_allowed_are_read():
    assert read_array([0.5] * 100_000, DOUBLE).shape == (100_000,)
    assert read_array("0" * 3999 + "7", DOUBLE) == 7
    with pytest.raises(Unreadable, match="4001 characters"):
        read_array("0" * 4000 + "7", DOUBLE)


@pytest.mark.parametrize(
    ("answer", "reason"),
    [
        ([[1], [2]], "a 2 × 1 matrix, where a 1 × 2 matrix is right"),
        ([1, 2], "a vector of length 2, where"),
        (1, "one number, where"),
        ([[1, "two"]], "'two' in place of a number"),
    ],
)
def test_a_misshapen_answer_is_described(answer, reason):
    worst = asked(Reply(1, answer), "design", {"blocks": [[[1, 2]]], "rows": "logit"}).worst()
    assert worst.grade is Grade.WRONG
    assert reason in worst.reason


def test_claims_are_transposed_with_their_radii_and_may_be_rational():
    third = Claim.known(np.array([[fmpq(1, 3), fmpq(2, 3)]], object))
    product = third @ Claim(np.array([[3, 6]], object), np.array([[0.75, 0]])).T
    assert product.radius.tolist() == [[0.25]]
    assert product.agrees_with(Claim.known(np.array([[fmpq(21, 4)]], object)))
    assert not product.agrees_with(Claim.known(np.array([[fmpq(16, 3)]], object)))


@pytest.mark.parametrize(
    ("change", "valid"),
    [
        ({}, True),
        ({"covariance": [[4, 1], [0, 9]]}, False),
        ({"covariance": [[4, 7], [7, 9]]}, False),
        ({"contrast": [1, 1, 1]}, False),
    ],
)
def test_a_valid_case_has_a_true_covariance_and_an_answer(change, valid):
    assert OPERATIONS["wald"].is_valid(case_of("wald", WALD | change), DOUBLE) is valid


def test_answering_an_invalid_input_is_wrong():
    worst = asked(Reply(1, {"estimate": 2}), invalid="a short contrast").worst()
    assert worst[:2] == (Grade.WRONG, "answered an invalid input: a short contrast")


@pytest.mark.parametrize(
    ("error", "text"),
    [
        ({"message": "singular"}, "singular"),
        ("x" * 301, "x" * 300 + "…"),
        ("", "no reason given"),
        (7, "no reason given"),
    ],
    ids=["object", "long", "empty", "number"],
)
def test_any_error_is_a_refusal_with_some_text(error, text):
    assert asked(Reply(1, error=error)).refusal == text


def test_a_breach_is_kept_and_makes_the_answer_wrong():
    exchange = asked(breach := Breach("protocol.alive", "exited"))
    assert exchange.breach is breach
    assert exchange.worst()[:2] == (Grade.WRONG, "exited")


def test_an_answer_is_put_back_from_the_conventions_it_was_asked_in():
    args = ABC | {"blocks": [[[1]], [[1]]], "coefficients": [math.log(2), math.log(5)]}
    candidate, case = Scripted(Reply(1, [[2 / 8, 5 / 8, 1 / 8]])), case_of("probabilities", args)
    exchange = ask(candidate, OPERATIONS["probabilities"], case, Conventions(baseline="last"))
    assert candidate.requests[0]["categories"] == ["b", "c", "a"]
    assert exchange.answer["result"].tolist() == [[1 / 8, 2 / 8, 5 / 8]]
    assert exchange.worst().grade is Grade.RIGHT


def test_a_fit_is_offered_in_each_form_until_one_is_taken():
    args = ABC | {"blocks": [[[1]], [[1]]], "counts": [[1, 1, 1]], "form": None}
    candidate = Scripted(Reply(1, unsupported="no"), Reply(2, {"coefficients": [0, 0]}))
    assert ask(candidate, OPERATIONS["fit"], case_of("fit", args)).worst().grade is Grade.RIGHT
    assert [request["form"] for request in candidate.requests] == ["rows", "counts"]


def test_an_unasked_case_has_its_right_answer_unless_it_is_invalid():
    valid, invalid = (
        unasked(Scripted(), OPERATIONS["wald"], case_of("wald", WALD, invalid=flaw))
        for flaw in (None, "a flaw")
    )
    assert (valid.expected["variance"].value, invalid.expected) == (21, {})


def tally_of(requirement, *marks):
    tally = Tally(requirements()[requirement], "wald")
    for each in marks:
        tally.add(evidence(each))
    return tally


def evidence(mark, size=1, breach=None):
    exchange = SimpleNamespace(breach=breach, refusal=None, case=SimpleNamespace(size=size))
    return Evidence(Finding("", mark, exchange), None, 0)


def test_a_result_has_the_counts_and_the_fewest_digits():
    result = tally_of(
        "wald.estimate",
        Mark(Grade.RIGHT, digits=15),
        Mark(Grade.WRONG, digits=3.14),
        Mark(Grade.WRONG, "refused"),
        Mark(Grade.RIGHT, digits=16),
        Mark(Grade.UNJUDGED, "unsupported: no"),
    ).result("a-fault")
    assert (result.operation, result.level, result.diagnosis) == ("wald", "MUST", "a-fault")
    assert (result.judged, result.failed, result.unsupported, result.digits) == (4, 2, 1, 3.1)


def test_a_pass_needs_half_of_the_cases_judged():
    tally = tally_of("wald.estimate", Mark(Grade.RIGHT), Mark(Grade.UNJUDGED, "too wide"))
    assert tally.verdict == "pass"
    tally.skip("too wide")
    assert tally.verdict == "untested"


def test_a_breach_fails_even_a_should_and_is_shown_before_smaller_failures():
    tally, wrong = tally_of("wald.accuracy"), Mark(Grade.WRONG)
    for size in range(12, 0, -1):
        tally.add(evidence(wrong, size))
    assert tally.verdict == "warn"
    tally.add(evidence(wrong, 99, Breach("protocol.alive", "exited")))
    assert tally.verdict == "fail"
    assert [each.finding.exchange.case.size for each in tally.failures] == [99, *range(1, 10)]


def test_a_candidates_reasons_beyond_the_first_four_are_pooled():
    tally = tally_of(
        "wald.estimate", *(Mark(Grade.UNJUDGED, f"unsupported: {k}") for k in "abcdea")
    )
    tally.skip("too wide")
    assert tally.unjudged == {
        "unsupported: a": 2,
        **{f"unsupported: {k}": 1 for k in ("b", "c", "d", "for other reasons")},
        "too wide": 1,
    }
