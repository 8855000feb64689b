"""Recoding and change of baseline: two linear maps T of the coefficients.

Each acts on the first axis of an array, so T·β, T·Σ·T′ and T itself need no dense product.
"""

from collections.abc import Callable, Sequence

import numpy as np

from ..errors import ShapeError, SpanError
from . import Array
from .labels import Response
from .layout import require_coefficients, require_covariance, spans

LinearMap = Callable[[Array], Array]


def transform(apply: LinearMap, coefficients: Array, covariance: Array) -> tuple[Array, Array]:
    """T·β and T·Σ·T′."""
    require_covariance(covariance, len(coefficients))
    return apply(coefficients), apply(apply(covariance).T).T


def recoding(matrices: Sequence[Array]) -> LinearMap:
    """β_j = A_j γ_j."""
    for matrix in matrices:
        if matrix.shape[0] != matrix.shape[1]:
            raise ShapeError("a recoding matrix must be square, got {} × {}".format(*matrix.shape))
    widths = [len(matrix) for matrix in matrices]

    def apply(array: Array) -> Array:
        require_coefficients(array, widths)
        blocks = zip(matrices, spans(widths), strict=True)
        return np.concatenate([matrix @ array[span] for matrix, span in blocks])

    return apply


def rebased_columns(
    response: Response, columns: Sequence[Sequence[str]], new_baseline: object
) -> dict[str, Sequence[str]]:
    """Each new logit's columns. The old baseline takes over those of the new one."""
    old = dict(zip(response.logits, columns, strict=True))
    new = Response(response.categories, new_baseline)
    subtracted = old.get(new.baseline, ())
    for logit, names in old.items():
        if missing := [name for name in subtracted if name not in names]:
            raise SpanError(
                f"{new.baseline!r} cannot be the baseline of this model: "
                f"its logit uses {missing}, which the logit of {logit!r} lacks"
            )
    return {logit: old.get(logit, subtracted) for logit in new.logits}


def rebasing(
    response: Response, columns: Sequence[Sequence[str]], new_baseline: object
) -> LinearMap:
    """β*_j = β_j − β_r, where a coefficient that a category lacks counts as 0."""
    old = [(j, name) for j, names in zip(response.logits, columns, strict=True) for name in names]
    index = {coefficient: at for at, coefficient in enumerate(old)}
    zero = len(old)
    new_columns = rebased_columns(response, columns, new_baseline)
    new = [(logit, name) for logit, names in new_columns.items() for name in names]
    kept = [index.get(coefficient, zero) for coefficient in new]
    subtracted = [index.get((str(new_baseline), name), zero) for _, name in new]

    def apply(array: Array) -> Array:
        require_coefficients(array, [len(names) for names in columns])
        padded = np.concatenate([array, np.zeros_like(array[:1])])
        rebased: Array = padded[kept] - padded[subtracted]
        return rebased

    return apply
