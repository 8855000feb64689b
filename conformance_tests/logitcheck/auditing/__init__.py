"""Whether a fit that any software exported is this model's fit to these data."""

from collections.abc import Mapping, Sequence
from typing import Any

from ..data.study import Choices, Study
from ..data.table import Progress, Source, quietly
from ..exports import Exported
from .examination import examine
from .report import Audit


def audit(
    data: Source,
    formula: str,
    coefficients: Exported,
    covariance: Exported | None = None,
    *,
    weights: str | None = None,
    orders: Mapping[str, Sequence[object]] | None = None,
    logits: Mapping[Any, str] | None = None,
    baseline: object = None,
    decimal: str | None = None,
    strict: bool = False,
    progress: Progress = quietly,
) -> Audit:
    """Each of the tables is a path or a data frame. Raises CannotCheck on input it cannot read.

    `logits` gives some categories a formula of their own, and only then does `baseline` matter.
    """
    said = Choices(formula, weights, baseline, decimal, orders=orders or {}, logits=logits or {})
    return examine(Study(data, said, progress), coefficients, covariance, strict)
