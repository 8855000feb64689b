"""`logitcheck pairs`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from ..errors import CannotCheck
from ..files import require_apart, write_whole
from . import model_options as shared

if TYPE_CHECKING:
    from ..pairwise.odds import Odds


class Format(StrEnum):
    table = "table"
    csv = "csv"
    json = "json"
    svg = "svg"
    html = "html"


def pairs(
    data: shared.Data,
    formula: shared.Formula,
    at: Annotated[
        list[str] | None, typer.Option(metavar="x=2,f=b", help="A point. Repeat it for more.")
    ] = None,
    points: Annotated[
        Path | None, typer.Option(metavar="FILE", help="A table with a row for each point.")
    ] = None,
    versus: Annotated[
        str | None, typer.Option(metavar="x=0", help="Give odds ratios against this point.")
    ] = None,
    weights: shared.Weights = None,
    level: Annotated[float, typer.Option(metavar="P", help="The confidence level.")] = 0.95,
    pair: Annotated[
        list[str] | None, typer.Option(metavar="A,B", help="Only A against B. Repeatable.")
    ] = None,
    baseline: shared.Baseline = None,
    coding: Annotated[
        list[str] | None,
        typer.Option(
            metavar="COLUMN=SCHEME",
            help="treatment, sum, helmert, difference or polynomial. Repeatable.",
        ),
    ] = None,
    reference: Annotated[
        list[str] | None,
        typer.Option(metavar="COLUMN=LEVEL", help="A factor's reference level. Repeatable."),
    ] = None,
    order: shared.Orders = None,
    logit: shared.Logits = None,
    coefficients: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Exported coefficients, in place of a fit.")
    ] = None,
    covariance: shared.Covariance = None,
    decimal: shared.Decimal = None,
    format: Annotated[
        Format | None,
        typer.Option(help="svg and html are forest plots. [default: by --output, or table]"),
    ] = None,
    output: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write here, and not to standard output.")
    ] = None,
) -> None:
    """Fit a model to a data file, and give the odds of every pair of categories."""
    with shared.loading():
        from ..data.study import Choices, Study
        from ..data.summary import warnings
        from ..pairwise.odds import Question, answer
        from ..reports.text import safe

    if at and points:
        raise CannotCheck("give --at or --points, but not both")
    require_apart([output], [data, points, coefficients, covariance])
    format = format or _format_of(output)
    only = [shared.items(each) for each in pair or ()]
    if any(len(each) != 2 for each in only):
        raise CannotCheck("--pair needs two categories, as in --pair bus,car")
    said = Choices(
        formula,
        weights,
        baseline,
        decimal,
        shared.settings(coding, "--coding"),
        shared.settings(reference, "--reference"),
        shared.orders(order),
        shared.settings(logit, "--logit", "~"),
    )
    asked = Question(
        points or at or None,
        None if versus is None else [versus],
        level,
        [(a, b) for a, b in only],
        coefficients,
        covariance,
    )
    with shared.showing_work(data) as progress:
        odds = answer(Study(data, said, progress), asked)
    text = _written(odds, format)
    if output or format is Format.csv:
        for note in warnings(odds.data) + odds.notes:
            print(safe(note), file=sys.stderr)
    if output:
        write_whole(output, text.encode())
    elif format is Format.table:
        sys.stdout.write(text)
    else:
        sys.stdout.buffer.write(text.encode())


def _format_of(output: Path | None) -> Format:
    suffix = output.suffix.lower()[1:] if output else ""
    if suffix in ("", "txt"):
        return Format.table
    if suffix not in Format.__members__:
        raise CannotCheck(f"cannot write .{suffix}: use .txt, .csv, .json, .svg or .html")
    return Format(suffix)


def _written(odds: "Odds", format: Format) -> str:
    from ..pairwise import formats

    if format in (Format.svg, Format.html):
        from ..pairwise import forest

        return forest.as_svg(odds) if format is Format.svg else forest.as_html(odds)
    return {"table": formats.as_table, "csv": formats.as_csv, "json": formats.as_json}[format](odds)
