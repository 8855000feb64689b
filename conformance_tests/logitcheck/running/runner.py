"""One whole run, from a candidate to its report."""

from importlib.metadata import version

import numpy as np

from ..cases.shapes import drawn_shapes
from ..operations import OPERATIONS
from ..protocol.candidate import Candidate
from ..reports.report import Problem, Report, Result, Status
from .examination import Examination, Progress
from .settings import DEFAULT_CASES, Settings


def run(candidate: Candidate, settings: Settings, progress: Progress = lambda *_: None) -> Report:
    drawn_shapes(settings.seed)  # While the candidate starts.
    examination = Examination(candidate, settings)
    # Infinities and NaNs are values to judge.
    with np.errstate(all="ignore"):
        examination.run(progress)
        problems, diagnoses = _diagnose(examination, progress)
    results = [tally.result(diagnoses.get(name)) for name, tally in examination.tallies.items()]
    reason = {"this version of logitcheck does not know the operation": 0}
    results += [
        Result(name, name, "MUST", "untested", unjudged=reason)
        for name in dict.fromkeys(candidate.hello.operations[:100])
        if name not in OPERATIONS and not settings.only
    ]
    return Report(
        logitcheck=version("logitcheck"),
        status=status(results, settings.strict),
        candidate=candidate.hello,
        seed=settings.seed,
        cases_per_check=DEFAULT_CASES if settings.cases is None else settings.cases,
        only=list(settings.only),
        strict=settings.strict,
        cases=examination.cases,
        unsupported=examination.unsupported,
        results=results,
        problems=problems,
        notes=_notes(examination),
    )


def _diagnose(examination: Examination, progress: Progress) -> tuple[list[Problem], dict[str, str]]:
    if not any(tally.failed for tally in examination.tallies.values()):
        return [], {}
    from ..diagnosis.problems import find_problems  # A clean run need not load the catalogue.

    return find_problems(examination, progress)


def _notes(examination: Examination) -> list[str]:
    asked = dict.fromkeys(check.operation.name for check in examination.asked)
    fewer = [f"{name} {n}" for name in asked if (n := examination.cases_for(name)) < DEFAULT_CASES]
    if not fewer or examination.settings.cases is not None:
        return []
    return [
        f"The candidate is slow, so it was asked fewer cases: {', '.join(fewer)}. "
        f"`--cases {DEFAULT_CASES}` asks the usual number."
    ]


def status(results: list[Result], strict: bool) -> Status:
    verdicts = {result.verdict for result in results}
    if "fail" in verdicts or (strict and "warn" in verdicts):
        return "does not conform"
    return "could not be checked" if verdicts <= {"untested"} else "conforms"
