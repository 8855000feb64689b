"""The closed-form fit of a saturated model."""

from typing import Any

import numpy as np
import sympy

from ..errors import SeparationError, ShapeError
from ..model import Model
from ..structure.likelihood import require_counts
from ..structure.transforms import recoding, transform
from .entries import each_distinct, entry, read
from .estimates import Estimates
from .span import inverse


def saturated_fit(model: Model, design: Any, counts: Any) -> Estimates:
    """`design` is square and serves every logit. `counts` has a column for each category."""
    x, *_ = blocks = model.read_blocks([design] * len(model.logits), read, "design rows")
    table = read(counts, "counts", 2)
    require_counts(model, blocks, table)
    if x.shape[0] != x.shape[1]:
        raise ShapeError("a saturated model needs a square design, got {} × {}".format(*x.shape))
    for (group, category), count in np.ndenumerate(table):
        if count.is_number and not count > 0:
            raise SeparationError(
                f"no finite estimate exists: group {group + 1} has the count {count} "
                f"for {model.categories[category]!r}"
            )
    own, base = table[:, model.logit_positions].T, table[:, model.baseline_position]
    logits = each_distinct(sympy.log, (own / base).ravel())
    # Groups are independent, and the logits of one group have the baseline's count in common.
    spread = np.diag(1 / own.ravel()) + np.tile(np.diag(1 / base), (len(own), len(own)))
    solve = recoding([read(inverse(x), "inverse", 2)] * len(own))
    beta, sigma = transform(solve, logits, each_distinct(entry, spread))
    tidy = each_distinct(lambda value: sympy.logcombine(value, force=True), beta)
    return Estimates.trusting(model, tidy, each_distinct(sympy.expand, sigma))
