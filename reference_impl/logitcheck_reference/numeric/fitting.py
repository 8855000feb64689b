"""The maximum likelihood fit: check the data, make the columns orthonormal, and maximize."""

from collections.abc import Callable
from typing import Any

import numpy as np

from ..errors import EntryError, RankError
from ..model import Model
from ..structure import Array, likelihood
from ..structure.transforms import recoding, transform
from .arithmetic import FLOATS, column_scales
from .estimates import Estimates
from .newton import CHUNK, Likelihood, maximize
from .separation import require_every_category, require_overlap

_DEPENDENT = 1e-11


class Fit(Estimates):
    """Estimates whose covariance is the inverse of the information."""

    log_likelihood: float


def fit(
    model: Model, blocks: Any, counts: Any, progress: Callable[[], object] = lambda: None
) -> Fit:
    """`counts` has a row for each observation and a column for each category.

    `progress` is called after each step. Raises RankError or SeparationError where the data have
    no single finite estimate.
    """
    matrices = model.read_blocks(blocks, FLOATS.read, "blocks")
    table = FLOATS.read(counts, "counts", 2)
    likelihood.require_counts(model, matrices, table)
    if (table < 0).any():
        raise EntryError(f"observation {np.argwhere(table < 0)[0, 0] + 1} has a negative count")
    require_every_category(model, matrices, table)
    weights = np.sqrt(table.sum(axis=1) / table.sum())
    distinct = {id(matrix): logit for logit, matrix in reversed(list(enumerate(matrices)))}
    maps = {key: _whitening(model, j, matrices[j], weights) for key, j in distinct.items()}
    whitened = {key: maps[key].T @ matrices[j].T for key, j in distinct.items()}
    baseline_last = table.T[[*model.logit_positions, model.baseline_position]]
    problem = Likelihood([whitened[id(matrix)] for matrix in matrices], baseline_last)
    theta, point = maximize(problem, lambda: require_overlap(model, matrices, table), progress)
    back = recoding([maps[id(matrix)] for matrix in matrices])
    beta, sigma = transform(back, theta, np.linalg.inv(point.information))
    result = Fit.trusting(model, beta, (sigma + sigma.T) / 2)
    result.log_likelihood = point.log_likelihood
    return result


def _whitening(model: Model, logit: int, block: Array, weights: Array) -> Array:
    """A with block·A orthonormal under the weights, so that units and collinearity cost nothing."""
    width = block.shape[1]
    chunks = (slice(start, start + CHUNK) for start in range(0, len(block), CHUNK))
    parts = [np.linalg.qr((block[rows].T * weights[rows]).T, "r") for rows in chunks]
    triangle = np.asarray(np.linalg.qr(np.vstack([*parts, np.zeros((width, width))]), "r"))
    scales = column_scales(triangle)
    triangle = triangle / scales
    dependent = np.abs(triangle.diagonal()) <= _DEPENDENT
    if dependent.any():
        raise RankError(_dependence(model, logit, triangle, int(dependent.argmax())))
    inverse: Array = np.linalg.inv(triangle) / scales[:, None]
    return inverse


def _dependence(model: Model, logit: int, triangle: Array, column: int) -> str:
    names = model.columns[logit]
    weights = np.abs(np.linalg.solve(triangle[:column, :column], triangle[:column, column]))
    others = [names[k] for k in np.flatnonzero(weights > 1e-7 * weights.max(initial=0))]
    how = f"a linear combination of {', '.join(others)}" if others else "0 in every observation"
    where = "" if len(set(model.columns)) == 1 else f" in the logit of {model.logits[logit]!r}"
    return f"the design is rank-deficient{where}: the column {names[column]} is {how}"
