"""One self-contained page, for one report or for many."""

import json
from collections.abc import Sequence

import jinja2

from ..specification import requirements
from .board import LEGEND, Board, tested
from .report import NOT_OFFERED, Report
from .terminal import declarations
from .text import safe


def page(reports: Sequence[Report]) -> str:
    environment = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        trim_blocks=True,
        lstrip_blocks=True,
        undefined=jinja2.StrictUndefined,
        finalize=lambda value: safe(value) if type(value) is str else value,
    )
    anchors = [
        {
            name: f"problem-{at}-{k}"
            for k, problem in enumerate(report.problems)
            for name in problem.requirements
        }
        for at, report in enumerate(reports)
    ]
    return environment.get_template("report.html").render(
        board=Board(reports),
        anchors=anchors,
        requirements=requirements(),
        legend=LEGEND,
        not_offered=NOT_OFFERED,
        tested=tested,
        declarations=declarations,
        as_json=json.dumps,
    )
