"""The response as a table of counts."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from logitcheck_reference.structure import Array

from ..errors import CannotCheck
from .names import quoted
from .variables import Variable

MAX_COUNTS = 5 * 10**7


def response_counts(
    outcome: Sequence[Variable], weights: "pd.Series[Any] | None"
) -> tuple[list[str], Array, Array | None]:
    """The categories, each row's unweighted counts, and the weights.

    `outcome` is one variable of labels, or a variable of counts for each category.
    """
    first = outcome[0]
    categories = first.levels if len(outcome) == 1 else [each.name for each in outcome]
    if len(first.values) * len(categories) > MAX_COUNTS:
        raise CannotCheck(f"rows times categories is past the limit of {MAX_COUNTS:,}")
    if len(outcome) == 1:
        counts = np.eye(len(categories))[first.values]
    else:
        for each in outcome:
            _require_counts(each.name, "counts", each.values, each.rows, bool(each.levels))
        counts = np.column_stack([each.values[:, 0] for each in outcome])
    if weights is None:
        return categories, counts, None
    values = weights.to_numpy()
    _require_counts(str(weights.name), "weights", values, weights.index, values.dtype.kind != "f")
    return categories, counts, values


def _require_counts(name: str, what: str, values: Array, rows: "pd.Index[Any]", text: bool) -> None:
    if text:
        raise CannotCheck(f"the column {quoted(name)} holds labels, so it cannot hold {what}")
    if (negative := values.ravel() < 0).any():
        at = int(negative.argmax())
        raise CannotCheck(
            f"{what} cannot be negative, but {quoted(name)} is {values.flat[at]:g} "
            f"in row {rows[at]}"
        )
