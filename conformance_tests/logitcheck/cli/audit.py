"""`logitcheck audit`."""

from pathlib import Path
from typing import Annotated

import typer

from ..files import require_apart, to_json, write_whole
from . import model_options as shared


def audit(
    data: shared.Data,
    formula: shared.Formula,
    coefficients: Annotated[Path, typer.Option(metavar="FILE", help="Exported coefficients.")],
    covariance: shared.Covariance = None,
    weights: shared.Weights = None,
    order: shared.Orders = None,
    logit: shared.Logits = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="CATEGORY", help="The baseline, for use with --logit.")
    ] = None,
    decimal: shared.Decimal = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a warning too.")] = False,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")] = None,
) -> None:
    """Check that a fit exported from any software is this model's fit to these data."""
    require_apart([json], [data, coefficients, covariance])
    with shared.loading():
        from .. import auditing
        from ..auditing.text import show
        from ..reports.terminal import Terminal
        from ..reports.text import console

    with shared.showing_work(data) as progress:
        report = auditing.audit(
            data,
            formula,
            coefficients,
            covariance,
            weights=weights,
            orders=shared.orders(order),
            logits=shared.settings(logit, "--logit", "~"),
            baseline=baseline,
            decimal=decimal,
            strict=strict,
            progress=progress,
        )
    show(report, Terminal(console()))
    if json:
        write_whole(json, to_json(report))
    raise typer.Exit(report.exit_status)
