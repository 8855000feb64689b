"""A quick slice of benchmarks/power.py."""

import numpy as np
import pytest

from benchmarks.power import is_caught
from candidates import CONFORMING, UNASKED, WRONG, blind, right_conventions, right_routes
from logitcheck.cases.case import Case, from_json
from logitcheck.faults import FAULTS
from logitcheck.faults.mutants import mutant
from logitcheck.judging.answers import Grade
from logitcheck.judging.exchange import ask
from logitcheck.judging.precision import precision_of
from logitcheck.operations import OPERATIONS
from logitcheck.protocol.in_process import in_process
from logitcheck.running.examination import Examination
from logitcheck.running.settings import Settings

WITH_FORMS = [name for name, fault in FAULTS.items() if fault.forms]


@pytest.mark.parametrize("name", WITH_FORMS)
def test_every_form_of_a_fault_is_caught(name):
    for form in FAULTS[name].forms:
        assert is_caught(lambda form=form: mutant(form), Settings((form.operation,))), form


@pytest.mark.parametrize("name", WITH_FORMS)
def test_a_fault_is_named_and_its_counterexample_is_small(check, name):
    form = FAULTS[name].forms[0]
    report = check(lambda: mutant(form), only=[form.operation])
    assert {result.diagnosis for result in report.results} - {None} == {name}
    problem = next(problem for problem in report.problems if problem.diagnosis == name)
    question = problem.counterexample.question
    assert Case(question.operation, from_json(question.args)).size <= (
        100 if form.operation == "fit" else 60
    )


@pytest.mark.parametrize("name", WRONG)
def test_implementations_written_blind(name):
    """Each is caught, unless even its author's witness meets the specification or is ruled out."""
    operation = OPERATIONS[WRONG[name].operation]
    if name in UNASKED:
        case = Case(operation.name, from_json(WRONG[name].witness[0]), "another span")
        assert not operation.is_fair(case, precision_of("float64"))
        return
    if name not in CONFORMING:
        assert is_caught(lambda: blind(name), Settings((operation.name,)))
        return
    with in_process(lambda: blind(name)) as candidate, np.errstate(all="ignore"):
        for args in WRONG[name].witness:
            case = Case(operation.name, from_json(args)).in_arithmetic("float64")
            assert ask(candidate, operation, case).worst().grade is not Grade.WRONG


def examine(make, cases):
    with in_process(make) as candidate, np.errstate(all="ignore"):
        examination = Examination(candidate, Settings(cases=cases, seed=7))
        examination.run(lambda *_: None)
    return {name: tally.verdict for name, tally in examination.tallies.items()}


@pytest.mark.parametrize("name", right_routes())
def test_no_route_is_accused(name):
    verdicts = examine(right_routes()[name], cases=40)
    offered = [k for k in verdicts if hasattr(right_routes()[name](), k.split(".")[0])]
    assert [k for k in offered if verdicts[k] not in ("pass", "warn")] == []


@pytest.mark.parametrize("name", right_conventions())
def test_no_convention_is_accused(name):
    verdicts = examine(right_conventions()[name], cases=6)
    assert [k for k, verdict in verdicts.items() if verdict == "fail"] == []
    assert verdicts["log_odds.examples"] == verdicts["rebase.examples"] == "pass"
    assert (verdicts["design.row-order"] == "untested") == (name.split(",")[1] != "any")
