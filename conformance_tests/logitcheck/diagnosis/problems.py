"""Gathering broken requirements into their causes."""

from ..reports.counterexample import counterexample
from ..reports.report import Problem
from ..running.examination import Examination, Progress


def find_problems(examination: Examination, progress: Progress) -> list[Problem]:
    launch = examination.candidate.launch
    return [
        Problem(tally.verdict, [name], counterexample(tally.failures[0].finding.exchange, launch))
        for name, tally in examination.tallies.items()
        if tally.failed
    ]
