"""What was not tested never looks passed."""

import numpy as np

from logitcheck.adapters import reference


def verdicts(report):
    return {result.requirement: result.verdict for result in report.results}


def test_missing_operations_and_fields_are_untested(check):
    def wald(contrast, coefficients, covariance, level):
        right = reference.wald(contrast, coefficients, covariance, level)
        return {name: right[name] for name in ("estimate", "lower")}

    found = verdicts(report := check(wald=wald, cases=20))
    assert report.status == "conforms"
    assert found["wald.estimate"] == "pass"
    assert {found[k] for k in ("wald.se", "wald.interval", "design.by-logit")} == {"untested"}


def test_a_run_that_judges_nothing_could_not_be_checked(check):
    def decline(**_):
        raise NotImplementedError("later")

    for report in check(design=decline), check(), check(wald=lambda level: {}, only=["wald.se"]):
        assert (report.exit_status, report.cases) == (2, 0)
        assert set(verdicts(report).values()) == {"untested"}


def test_declining_the_hard_cases_is_seen(check):
    def probabilities(**args):
        if np.abs(args["coefficients"]).max() > 30:
            raise NotImplementedError("too large")
        return reference.probabilities(**args)

    names = ["probabilities.value", "probabilities.extreme"]
    report = check(probabilities=probabilities, only=names)
    value, extreme = (r for r in report.results if r.requirement in names)
    assert (value.verdict, extreme.verdict) == ("pass", "untested")
    assert value.unsupported == value.unjudged["unsupported: too large"] > 0
    assert report.unsupported > extreme.unsupported > extreme.judged


def test_refusing_everything_earns_no_pass(check):
    def refuse(**_):
        raise ValueError("no")

    report = check(contrast=refuse, cases=20)
    assert "pass" not in verdicts(report).values()
    assert report.problems[0].counterexample.outcome.startswith(
        "refused a valid input: ValueError: no"
    )


def test_a_missed_should_warns_and_fails_only_when_strict(check):
    def predictors(**args):
        return reference.predictors(**args) * (1 + 1e-13)

    for strict in (False, True):
        report = check(predictors=predictors, strict=strict, cases=20)
        assert (report.exit_status, verdicts(report)["predictors.accuracy"]) == (
            int(strict),
            "warn",
        )


def test_declared_digits_lower_the_bar_and_leave_accuracy_untested(check):
    def information(**args):
        return reference.information(**args) * (1 + 1e-7)

    assert check(information=information, cases=20).exit_status == 1
    report = check(information=information, ABOUT={"digits": 6}, cases=20)
    assert (report.exit_status, verdicts(report)["information.accuracy"]) == (0, "untested")


def test_floats_cannot_pose_as_exact(check):
    def predictors(blocks, coefficients, rows):
        return reference.predictors(
            [np.array(z, float) for z in blocks], np.array(coefficients, float), rows
        )

    assert (
        verdicts(check(predictors=predictors, ABOUT={"arithmetic": "exact"}))["predictors.value"]
        == "fail"
    )


def test_changing_arguments_in_place_is_a_warning_that_names_them(check):
    def predictors(blocks, coefficients, rows):
        answer = reference.predictors(blocks, coefficients, rows)
        coefficients += 1
        return answer

    report = check(predictors=predictors, cases=10)
    assert (report.exit_status, verdicts(report)["protocol.arguments"]) == (0, "warn")
    assert report.problems[0].counterexample.outcome == "changed `coefficients` in place"


def test_a_selection_gets_the_same_cases_as_a_whole_run(check):
    def results(only):
        report = check(lambda: reference, only=only, cases=10)
        return next(r for r in report.results if r.requirement == "log_odds.variance")

    assert results(["log_odds.variance"]) == results([])
