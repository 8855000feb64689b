"""Whether a finite estimate exists.

None does exactly when some direction of β never lowers the logit of an observed category against
any other, and raises at least one. A linear program looks for such a direction.
"""

from collections.abc import Sequence

import numpy as np

from ..errors import SeparationError
from ..model import Model
from ..structure import Array, likelihood
from ..structure.contrasts import pair_contrast
from ..structure.design import linear_predictors
from .arithmetic import column_scales

_SLACK = 1e-7
_ADDED_AT_ONCE = 200


def require_every_category(model: Model, blocks: Sequence[Array], counts: Array) -> None:
    """The commonest separation, named plainly. Without an intercept it need not be one."""
    unseen = [
        name for name, total in zip(model.categories, counts.sum(axis=0), strict=True) if not total
    ]
    if len(unseen) == len(model.categories):
        raise SeparationError("there are no observations: every count is 0")
    if unseen and all((np.ptp(block, axis=0) == 0)[block[0] != 0].any() for block in blocks):
        raise SeparationError(f"no finite estimate exists: {unseen[0]!r} is never observed")


def require_overlap(model: Model, blocks: Sequence[Array], counts: Array) -> None:
    direction = _separating_direction(model, blocks, counts)
    if direction is None:
        return
    sizes = model.to_model_order(np.abs(direction))
    names = [
        str(model.coefficients[at]) for at in np.argsort(-sizes, kind="stable") if sizes[at] > 1e-5
    ]
    listed = ", ".join(names[:6]) + ", …" * (len(names) > 6)
    raise SeparationError(
        "no finite estimate exists: the predictors separate the categories, "
        f"and the likelihood keeps rising as these coefficients grow: {listed}"
    )


def _separating_direction(model: Model, blocks: Sequence[Array], counts: Array) -> Array | None:
    """There are n·K² constraints. Only those that a trial direction breaks are ever written."""
    from scipy.optimize import linprog

    scales = [column_scales(block) for block in blocks]
    scale, seen = np.concatenate(scales), counts > 0
    # The sum of all the margins is K times the score at even odds.
    gain = (
        likelihood.score(model, blocks, np.full(seen.shape, 1 / seen.shape[1]), seen * 1.0) / scale
    )
    if not gain.any():
        return None
    # The smallest direction, in the sum of its sizes, names the fewest coefficients.
    rows, limits = [-gain / np.abs(gain).max()], [-1.0]
    while True:
        both_signs = np.hstack([rows, np.negative(rows)])
        solved = linprog(np.ones(both_signs.shape[1]), both_signs, limits, bounds=(0, 1e6))
        if solved.x is None:
            return None
        direction: Array = np.subtract(*np.split(solved.x, 2))
        direction /= np.abs(direction).max()
        eta = model.with_baseline_zero(linear_predictors(blocks, direction / scale))
        lowest, highest = np.where(seen, eta, np.inf).argmin(axis=1), eta.argmax(axis=1)
        shortfall = (eta.max(axis=1) - eta[np.arange(len(eta)), lowest]) * seen.any(axis=1)
        _, distinct = np.unique(-shortfall, return_index=True)
        broken = [i for i in distinct[:_ADDED_AT_ONCE] if shortfall[i] > _SLACK]
        if not broken:
            return direction
        for i in broken:
            pair = model.categories[highest[i]], model.categories[lowest[i]]
            rows.append(pair_contrast(model, [block[i] for block in blocks], *pair) / scale * 1e3)
            limits.append(0.0)
