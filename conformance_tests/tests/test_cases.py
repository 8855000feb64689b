import numpy as np
import pytest

from logitcheck.cases.axes import widths
from logitcheck.cases.case import to_json
from logitcheck.cases.sampler import Sampler
from logitcheck.judging.precision import precision_of
from logitcheck.operations import CHECKS
from logitcheck.protocol.messages import Hello
from logitcheck.running.settings import DEFAULT_CASES


def cases(name, seed=0, arithmetic="float64", count=DEFAULT_CASES):
    check = next(check for check in CHECKS if check.name == name)
    sampler = Sampler(seed, name, Hello([], arithmetic=arithmetic))
    return [
        case for trial in check.trials(sampler, check.size(count)) for _, case in trial.questions
    ]


@pytest.mark.parametrize("arithmetic", ["float64", "float32", "exact"])
def test_a_case_is_invalid_exactly_when_it_says_so(arithmetic):
    for check in CHECKS:
        sampler = Sampler(5, check.name, Hello([], arithmetic=arithmetic))
        trials = list(check.trials(sampler, check.size(30)))
        assert trials, check.name
        for operation, case in (question for trial in trials for question in trial.questions):
            with np.errstate(all="ignore"):
                valid = operation.is_valid(case, precision_of(arithmetic))
            assert valid == (case.invalid is None), (check.name, case)


def test_the_seed_decides_the_cases():
    def drawn(seed):
        return [to_json(case.args) for case in cases("log_odds.estimate", seed, count=20)]

    assert drawn(1) == drawn(1)
    assert drawn(1) != drawn(2)


def test_a_default_run_breaks_and_includes_each_symmetry():
    drawn = cases("probabilities.value")
    for holds in (
        lambda c: len(c["blocks"][0]) == len(c["blocks"]),
        lambda c: len(c["blocks"][0]) == 1,
        lambda c: len(c["blocks"][0]) > 1000,
        lambda c: len(c["categories"]) == 2,
        lambda c: len(c["categories"]) > 32,
        lambda c: c.is_shared and len(c["blocks"]) > 1,
        lambda c: len(set(widths(c.args))) > 1,
        lambda c: c["categories"] == sorted(c["categories"]),
        lambda c: c["baseline"] not in (c["categories"][0], c["categories"][-1]),
        lambda c: (c["blocks"][0][:, 0] == 1).all(),
        lambda c: not c["blocks"][0].any(axis=0).all(),
        lambda c: (c["coefficients"].astype(np.float32) == c["coefficients"]).all(),
    ):
        assert {bool(holds(case)) for case in drawn} == {True, False}


def test_sizes_reach_the_limits_that_the_specification_states_and_no_further():
    assert max(len(case["levels"]) for case in cases("coding.polynomial")) == 30
    drawn = cases("log_odds.estimate") + cases("rebase.coefficients")
    assert max(len(case["categories"]) for case in drawn) == 40
    assert 36 <= max(len(case["coefficients"]) for case in drawn) <= 40
    assert max(len(case["blocks"][0]) for case in cases("predictors.value")) == 1030
