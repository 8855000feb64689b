"""The matrix A between two designs that span the same space."""

from collections.abc import Callable, Sequence

import numpy as np

from ..errors import RankError, ShapeError, SpanError
from . import Array

Reduction = Callable[[Array], tuple[Array, Sequence[int]]]
"""Exact row reduction: the reduced echelon form, and its pivot columns."""


def require_comparable(source: Array, target: Array) -> None:
    if len(source) != len(target):
        raise ShapeError(f"the source has {len(source)} rows, and the target has {len(target)}")
    if source.shape[1] != target.shape[1]:
        raise SpanError(
            f"the source has {source.shape[1]} columns and the target has {target.shape[1]}, "
            "so they cannot be full-rank designs of one space"
        )


def require_rank(rank: int, width: int, what: str) -> None:
    if rank < width:
        raise RankError(
            f"the {what} has {width} columns but rank {rank}: "
            "a column is a combination of others, as when a level is never observed"
        )


def outside_span(column: int) -> SpanError:
    return SpanError(f"column {column + 1} of the target is outside the span of the source")


def change_of_basis(source: Array, target: Array, reduce: Reduction) -> Array:
    """A with target = source·A. One reduction of [source | target] gives A, rank and span."""
    require_comparable(source, target)
    width = source.shape[1]
    echelon, pivots = reduce(np.hstack([source, target]))
    require_rank(sum(pivot < width for pivot in pivots), width, "source")
    if len(pivots) > width:
        raise outside_span(pivots[width] - width)
    matrix = echelon[:width, width:]
    require_rank(len(reduce(matrix)[1]), width, "target")
    return matrix
