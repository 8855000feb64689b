"""Probabilities, the score and Fisher information."""

from collections.abc import Callable, Sequence

import numpy as np

from ..errors import EntryError, ShapeError
from . import Array
from .design import measure
from .labels import Response
from .layout import spans


def softmax(predictors: Array, exp: Callable[[Array], Array]) -> Array:
    """Rows of exp(η), each scaled to sum to 1."""
    weights = exp(predictors)
    probabilities: Array = weights / weights.sum(axis=1, keepdims=True)
    return probabilities


def require_totals(totals: Array, n: int) -> None:
    if len(totals) != n:
        raise ShapeError(f"{n} observations need {n} totals, got {len(totals)}")
    if negative := np.flatnonzero(totals < 0).tolist():
        raise EntryError(f"the total of observation {negative[0] + 1} is negative")


def require_counts(response: Response, blocks: Sequence[Array], counts: Array) -> None:
    n, size = measure(blocks)[0], len(response.categories)
    if counts.shape != (n, size):
        raise ShapeError(
            f"{n} observations of {size} categories need {n} × {size} counts, "
            f"got {' × '.join(map(str, counts.shape))}"
        )


def score(
    response: Response, blocks: Sequence[Array], probabilities: Array, counts: Array
) -> Array:
    """The gradient of the log-likelihood: Z_j′(y_j − m p_j) in block j."""
    residuals = counts - probabilities * counts.sum(axis=1, keepdims=True)
    logits = zip(blocks, response.logit_positions, strict=True)
    return np.concatenate([residuals[:, at] @ block for block, at in logits])


def information(
    response: Response,
    blocks: Sequence[Array],
    probabilities: Array,
    totals: Array,
    product: Callable[[Array, Array], Array] = np.matmul,
) -> Array:
    """Block (j, k) is Z_j′ diag(m p_j (δ_jk − p_k)) Z_k."""
    _, widths = measure(blocks)
    logits = list(zip(blocks, response.logit_positions, spans(widths), strict=True))
    weighted = np.vstack([block.T * probabilities[:, at] for block, at, _ in logits])
    matrix = product(weighted * -totals, weighted.T)
    for block, at, span in logits:
        # Summing the others keeps the digits that 1 − p_j would lose.
        others = probabilities[:, :at].sum(axis=1) + probabilities[:, at + 1 :].sum(axis=1)
        matrix[span, span] = product(block.T * (totals * others), weighted[span].T)
    return matrix
