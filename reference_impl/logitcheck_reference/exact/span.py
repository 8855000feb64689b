"""Exact linear algebra: A between two designs, rank, determinant and inverse.

A column that is a rational vector times one radical, as in polynomial coding, is solved in
rationals and scaled afterwards. With symbols, a result holds for all but special values of them.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import sympy
from flint import fmpq, fmpq_mat
from sympy import ImmutableMatrix
from sympy.polys.matrices import DomainMatrix

from ..certified import rationals
from ..errors import ShapeError
from ..labelled import Labelled, between_designs
from ..structure import Array
from ..structure.span import change_of_basis, require_comparable
from .entries import each_distinct, read, show


def reparameterization(source: Any, target: Any) -> Labelled[ImmutableMatrix]:
    """A, with target = source·A."""
    old, new = read(source, "source", 2), read(target, "target", 2)
    require_comparable(old, new)
    width = old.shape[1]
    both = _distinct_rows(np.hstack([old, new]))
    if factored := _factor_columns(both):
        plain, scales = factored
        solved = change_of_basis(plain[:, :width], plain[:, width:], rationals.reduce)
        matrix = each_distinct(_from_flint, solved)
        if any(scale != 1 for scale in scales):
            matrix *= np.outer(1 / scales[:width], scales[width:])
    else:
        matrix = change_of_basis(both[:, :width], both[:, width:], _reduce_expressions)
    return between_designs(show(matrix), source, target, width)


def rank(matrix: Any) -> int:
    rows = _distinct_rows(read(matrix, "matrix", 2))
    factored = _factor_columns(rows)
    return len((rationals.reduce(factored[0]) if factored else _reduce_expressions(rows))[1])


def determinant(matrix: Any) -> sympy.Expr:
    square = _square(matrix)
    if factored := _factor_columns(square):
        plain, scales = factored
        return _from_flint(fmpq_mat(plain.tolist()).det()) * sympy.Mul(*scales)
    field = _over_a_field(square)
    return field.domain.to_sympy(field.det())


def inverse(matrix: Any) -> Labelled[ImmutableMatrix]:
    square = _square(matrix)
    inverted = reparameterization(square, np.eye(len(square), dtype=int))
    if isinstance(matrix, Labelled) and matrix.columns is not None:
        return Labelled(inverted.values, matrix.columns, matrix.rows)
    return inverted


def to_flint(value: sympy.Rational) -> fmpq:
    return fmpq(value.p, value.q)


def _from_flint(value: fmpq) -> sympy.Rational:
    return sympy.Rational(int(value.p), int(value.q))


def _square(matrix: Any) -> Array:
    array = read(matrix, "matrix", 2)
    if array.shape[0] != array.shape[1]:
        raise ShapeError("the matrix must be square, got {} × {}".format(*array.shape))
    return array


def _distinct_rows(matrix: Array) -> Array:
    """Drop rows that repeat the same objects: they add nothing to a linear system."""
    first = {tuple(map(id, row)): at for at, row in enumerate(matrix.tolist())}
    return matrix[list(first.values())]


def _factor_columns(matrix: Array) -> tuple[Array, Array] | None:
    """A rational matrix and a scale for each column, if the columns factor so."""
    parts = each_distinct(lambda value: value.as_coeff_Mul(), matrix)
    scales = []
    for column in parts.T.tolist():
        found = {scale for coefficient, scale in column if coefficient} or {sympy.S.One}
        scale = found.pop()
        # A sum or a function could be 0 in disguise.
        if found or not all(
            factor.is_Atom or _is_radical(factor) for factor in sympy.Mul.make_args(scale)
        ):
            return None
        scales.append(scale)
    return each_distinct(lambda part: to_flint(part[0]), parts), np.array(scales, object)


def _is_radical(value: sympy.Expr) -> bool:
    return bool(value.is_Pow and value.base.is_Rational and value.exp.is_Rational)


def _over_a_field(matrix: Array) -> DomainMatrix:
    # Splitting log(6) into log(2) + log(3) shows sympy that they are not independent.
    rows = each_distinct(lambda value: sympy.expand_log(value, factor=True), matrix).tolist()
    return DomainMatrix.from_list_sympy(*matrix.shape, rows).to_field()


def _reduce_expressions(matrix: Array) -> tuple[Array, Sequence[int]]:
    echelon, pivots = _over_a_field(matrix).rref()
    return np.array(echelon.to_Matrix().tolist(), object), pivots
