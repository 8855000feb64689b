"""One self-contained page, for one report or for many."""

import json
from collections.abc import Sequence

from ..specification import requirements
from .board import LEGEND, Board, tested
from .markup import templates
from .report import NOT_OFFERED, Report
from .terminal import declarations


def page(reports: Sequence[Report]) -> str:
    anchors = [
        {
            name: f"problem-{at}-{k}"
            for k, problem in enumerate(report.problems)
            for name in problem.requirements
        }
        for at, report in enumerate(reports)
    ]
    return (
        templates(__package__)
        .get_template("report.html")
        .render(
            board=Board(reports),
            anchors=anchors,
            requirements=requirements(),
            legend=LEGEND,
            not_offered=NOT_OFFERED,
            tested=tested,
            declarations=declarations,
            as_json=json.dumps,
        )
    )
