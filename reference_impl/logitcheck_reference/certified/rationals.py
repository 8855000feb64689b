"""Arrays of exact rationals."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from flint import fmpq, fmpq_mat

from ..structure import Array


def rational(number: Any) -> fmpq:
    """The exact value of an int, float, Fraction or fmpq."""
    return number if type(number) is fmpq else fmpq(*number.as_integer_ratio())


def rationals(array: Array) -> Array:
    return np.fromiter(map(rational, array.ravel().tolist()), object).reshape(array.shape)


def reduce(matrix: Array) -> tuple[Array, Sequence[int]]:
    """The reduced row echelon form without its zero rows, and the pivot columns."""
    height, width = matrix.shape
    echelon, rank = fmpq_mat(height, width, matrix.ravel().tolist()).rref()
    rows = [[echelon[i, j] for j in range(width)] for i in range(rank)]
    pivots = [next(column for column, entry in enumerate(row) if entry) for row in rows]
    return np.array(rows, object).reshape(rank, width), pivots


def is_semidefinite(symmetric: Array) -> bool:
    """No eigenvalue is negative exactly when det(xI + Σ) has no negative coefficient."""
    size = len(symmetric)
    polynomial = (-fmpq_mat(size, size, symmetric.ravel().tolist())).charpoly()
    return all(coefficient >= 0 for coefficient in polynomial.coeffs())
