"""One whole run, from an examination to its report."""

from importlib.metadata import version

import numpy as np

from ..operations import OPERATIONS
from ..reports.report import Problem, Report, Result
from .examination import Examination, Progress
from .known import Known
from .settings import DEFAULT_CASES, suggestion


def report_on(
    examination: Examination, progress: Progress = lambda *_: None, known: Known | None = None
) -> Report:
    """`known` only spares work here: the verdicts are those without it."""
    candidate, settings = examination.candidate, examination.settings
    # Infinities and NaNs are values to judge.
    with np.errstate(all="ignore"):
        examination.run(progress)
        problems, diagnoses = _diagnose(examination, progress, known or {})
    results = [tally.result(diagnoses.get(name)) for name, tally in examination.tallies.items()]
    unknown = "this version of logitcheck does not know the operation"
    results += [
        Result(name, name, "MUST", "untested", unjudged={unknown + _meant(name): 0})
        for name in dict.fromkeys(candidate.hello.operations[:100])
        if name not in OPERATIONS and not settings.only
    ]
    report = Report(
        logitcheck=version("logitcheck"),
        candidate=candidate.hello,
        seed=settings.seed,
        cases_per_check=DEFAULT_CASES if settings.cases is None else settings.cases,
        only=list(settings.only),
        strict=settings.strict,
        cases=examination.cases,
        unsupported=examination.unsupported,
        results=results,
        problems=problems,
        notes=examination.notes + _notes(examination),
    )
    report.conclude()
    return report


def _meant(name: str) -> str:
    hint = suggestion(name, set(OPERATIONS))
    return hint and f".{hint}"


def _diagnose(
    examination: Examination, progress: Progress, known: Known
) -> tuple[list[Problem], dict[str, str]]:
    if not any(tally.failed for tally in examination.tallies.values()):
        return [], {}
    from ..diagnosis.problems import find_problems  # A clean run need not load the catalogue.

    return find_problems(examination, progress, known)


def _notes(examination: Examination) -> list[str]:
    asked = dict.fromkeys(check.operation.name for check in examination.asked)
    fewer = [f"{name} {n}" for name in asked if (n := examination.cases_for(name)) < DEFAULT_CASES]
    if not fewer or examination.settings.cases is not None:
        return []
    return [
        f"The candidate is slow, so it was asked fewer cases: {', '.join(fewer)}. "
        f"`--cases {DEFAULT_CASES}` asks the usual number."
    ]
