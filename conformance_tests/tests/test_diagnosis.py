from functools import wraps
from itertools import count
from types import SimpleNamespace

import numpy as np
import pytest

from candidates import blind, right_conventions
from logitcheck.adapters import reference
from logitcheck.diagnosis.shrinking import MAX_CALLS
from logitcheck.faults import FAULTS
from logitcheck.faults.fault import each_field
from logitcheck.faults.mutants import mutant


def form(name):
    return next(each for fault in FAULTS.values() for each in fault.forms if str(each) == name)


def undeclared(conventions):
    native = right_conventions()[conventions]()
    return SimpleNamespace(**vars(native) | {"ABOUT": {}})


@pytest.mark.parametrize(
    ("conventions", "declaration"),
    [
        ("any,any,any,predictor", {"coefficients": "predictor"}),
        ("last,any,any,logit", {"baseline": "last"}),
        (
            "first,observation,shared,predictor",
            {
                "baseline": "first",
                "rows": "observation",
                "blocks": "shared",
                "coefficients": "predictor",
            },
        ),
    ],
)
def test_an_undeclared_convention_is_one_problem_with_its_declaration(
    check, conventions, declaration
):
    report = check(
        lambda: undeclared(conventions), only=["design", "probabilities", "log_odds"], cases=50
    )
    (problem,) = [each for each in report.problems if each.verdict == "fail"]
    assert problem.declaration == declaration


def test_no_declaration_is_offered_that_would_break_another_operation(check):
    report = check(
        design=mutant(form("coefficient-order/all_by_predictor/design")).design,
        predictors=reference.predictors,
    )
    assert [(p.diagnosis, p.declaration) for p in report.problems] == [("coefficient-order", None)]


def test_a_bug_that_shared_blocks_would_hide_is_not_called_a_convention(check):
    (problem,) = check(
        lambda: mutant(form("cross-block-transposed/where_square/log_odds"))
    ).problems
    assert (problem.diagnosis, problem.declaration) == ("cross-block-transposed", None)


def test_one_cause_in_several_operations_is_reported_once(check):
    names = ("wald", "log_odds", "log_odds_ratio")
    functions = {op: vars(mutant(form(f"level-ignored/always_1_96/{op}")))[op] for op in names}
    report = check(**functions, cases=60)
    (problem,) = report.problems
    assert {f"{op}.interval" for op in names} <= set(problem.requirements)
    assert {r.verdict for r in report.results if r.requirement.endswith(".variance")} == {"pass"}


def test_two_causes_in_one_operation_are_both_named(check):
    def log_odds(**args):
        right = reference.log_odds(**args)
        return {"estimate": -right["estimate"], "variance": right["se"]}

    report = check(log_odds=log_odds, only=["log_odds.estimate", "log_odds.variance"])
    assert [p.diagnosis for p in report.problems] == ["pair-reversed", "se-as-variance"]


def test_an_identity_does_not_blame_the_operation_that_is_right(check):
    report = check(
        design=lambda **args: reference.design(**args) * 2, predictors=reference.predictors
    )
    assert {r.operation for r in report.results if r.verdict == "fail"} == {"design"}
    product = next(r for r in report.results if r.requirement == "predictors.design-product")
    assert product.verdict == "untested"


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda matrix: matrix * 1.37, "is 1.37 times the right value"),
        (lambda matrix: -matrix, "has the wrong sign"),
        (lambda matrix: matrix + 0.25, "is the right value plus 0.25"),
        (lambda matrix: np.roll(matrix, 1, axis=0), "has the right rows in the wrong order"),
        (lambda matrix: matrix[:, ::-1], "has the right columns in the wrong order"),
        (lambda matrix: matrix * (1 + 1e-6 * np.cos(matrix)), "loses digits"),
        (lambda matrix: matrix * np.nan, "NaN"),
    ],
)
def test_an_unknown_mistake_is_described_and_not_named(check, spoil, words):
    report = check(design=lambda **args: spoil(reference.design(**args)), only=["design.by-logit"])
    (problem,) = report.problems
    assert problem.diagnosis is None
    assert words in problem.explanation


def test_the_wrong_block_is_pointed_out(check):
    def design(blocks, rows):
        return reference.design([*blocks[:1], *(block**2 for block in blocks[1:])], rows)

    (problem,) = check(design=design, only=["design.by-logit"]).problems
    assert "only the rows of logit 2 are wrong" in problem.explanation


def test_shrinking_finds_the_size_at_which_it_breaks_within_its_calls(check):
    calls = count()

    def probabilities(**args):
        next(calls)
        return reference.probabilities(**args) ** (1 if len(args["categories"]) < 11 else 2)

    (problem,) = check(probabilities=probabilities, only=["probabilities.value"]).problems
    args = problem.counterexample.question.args
    assert args["categories"] == list("ABCDEFGHIJK")
    assert (args["blocks"], args["coefficients"]) == ([[[1]]] * 10, [0] * 10)
    assert next(calls) < 150 + MAX_CALLS + 100


@pytest.mark.parametrize("arithmetic", ["float64", "float32", "exact"])
def test_the_snippet_runs_and_shows_the_failure(check, arithmetic):
    def predictors(blocks, coefficients, rows):
        return [99] * (len(blocks) * len(blocks[0]))

    report = check(
        predictors=predictors, ABOUT={"arithmetic": arithmetic}, only=["predictors.value"]
    )
    snippet, asked = report.problems[0].counterexample.snippet, []
    exec(snippet, {"predictors": lambda **args: asked.append(args)})
    (args,) = asked
    assert (np.array(args["blocks"]).tolist(), list(args["coefficients"])) == ([[[1]]], [0])
    assert "# actual:   [" in snippet


def test_state_is_named_with_the_requests_that_set_it_up(check):
    (problem,) = check(lambda: blind("reuses_uncleared_design_buffer")).problems
    assert problem.diagnosis == "state-between-calls"
    assert len(problem.counterexample.earlier) == 1


def test_a_failure_that_never_returns_is_not_given_a_name(check):
    calls = count()

    def permutation(n, logits):
        return reference.permutation(n, logits) * (next(calls) != 20)

    (problem,) = check(permutation=permutation).problems
    assert problem.diagnosis is None
    assert "did not fail again" in problem.explanation


@pytest.mark.parametrize(
    ("operation", "wrap"),
    [
        ("permutation", lambda p: (np.asarray(p) == 1).tolist()),
        ("predictors", lambda eta: eta[:, None]),
        ("contrast", lambda c: c[None]),
        ("wald", lambda fields: {name: [[value]] for name, value in fields.items()}),
    ],
)
def test_a_right_answer_in_another_wrapping_passes(check, operation, wrap):
    right = getattr(reference, operation)
    report = check(**{operation: wraps(right)(lambda **args: wrap(right(**args)))}, cases=30)
    assert (report.conforms, report.problems) == (True, [])


def test_an_absolute_tolerance_on_eigenvalues_is_explained(check):
    @wraps(reference.wald)
    def wald(**args):
        if np.linalg.eigvalsh(args["covariance"])[0] < -1e-14:
            raise ValueError("indefinite")
        return reference.wald(**args)

    problem = check(wald=wald).problems[0]
    assert (problem.verdict, "singular" in problem.explanation) == ("fail", True)


def test_fifteen_digits_are_one_problem(check):
    def rounding(right):
        shorten = np.vectorize(lambda x: float(f"{x:.15g}"))
        return wraps(right)(lambda **args: each_field(right(**args), shorten))

    names = ("design", "coding", "contrast", "recode", "wald")
    report = check(**{name: rounding(getattr(reference, name)) for name in names})
    assert [problem.diagnosis for problem in report.problems] == ["output-rounded"]


def test_a_coincidence_that_a_sequel_repeats_confirms_nothing(check):
    report = check(lambda: blind("no_change_judged_from_first_logit"), only=["log_odds_ratio"])
    assert {problem.diagnosis for problem in report.problems} == {None}
