"""Exact linear algebra: A between two designs, rank, determinant and inverse.

A column that is a rational vector times one radical, as in polynomial coding, is solved in
rationals and scaled afterwards. With symbols, a result holds for all but special values of them.
"""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import sympy
from flint import fmpq_mat
from sympy import ImmutableMatrix
from sympy.polys.matrices import DomainMatrix

from ..certified import rationals
from ..errors import ShapeError
from ..labelled import Labelled, between_designs
from ..structure import Array
from ..structure.span import change_of_basis
from .entries import each_distinct, entry, held_rationals, read, show, to_flint


class _Factored(NamedTuple):
    """A rational matrix, and a scale for each of its columns."""

    plain: Array
    scales: Array


def reparameterization(source: Any, target: Any) -> Labelled[ImmutableMatrix]:
    """A, with target = source·A."""
    old, new = _factored(source, "source"), _factored(target, "target")
    if old and new:
        matrix = change_of_basis(old.plain, new.plain, rationals.reduce)
        if any(scale != 1 for scale in (*old.scales, *new.scales)):
            matrix = each_distinct(entry, matrix) * np.outer(1 / old.scales, new.scales)
    else:
        designs = read(source, "source", 2), read(target, "target", 2)
        matrix = change_of_basis(*designs, _reduce_expressions)
    return between_designs(show(matrix), source, target, len(matrix))


def rank(matrix: Any) -> int:
    if factored := _factored(matrix):
        return len(rationals.reduce(factored.plain)[1])
    return len(_reduce_expressions(read(matrix, "matrix", 2))[1])


def determinant(matrix: Any) -> sympy.Expr:
    # In an A from polynomial coding it is the rows that carry the radicals.
    if factored := _factored(matrix) or _factored(read(matrix, "matrix", 2).T):
        return entry(fmpq_mat(_square(factored.plain).tolist()).det()) * sympy.Mul(*factored.scales)
    field = _over_a_field(_square(read(matrix, "matrix", 2)))
    return field.domain.to_sympy(field.det())


def inverse(matrix: Any) -> Labelled[ImmutableMatrix]:
    square = _square(read(matrix, "matrix", 2))
    inverted = reparameterization(square, np.eye(len(square), dtype=int))
    if isinstance(matrix, Labelled) and matrix.columns is not None:
        return Labelled(inverted.values, matrix.columns, matrix.rows)
    return inverted


def _square(array: Array) -> Array:
    if array.shape[0] != array.shape[1]:
        raise ShapeError("the matrix must be square, got {} × {}".format(*array.shape))
    return array


def _factored(values: Any, what: str = "matrix") -> _Factored | None:
    if (plain := held_rationals(values)) is not None:
        return _Factored(plain, np.full(plain.shape[1], sympy.S.One))
    parts = each_distinct(lambda value: value.as_coeff_Mul(), read(values, what, 2))
    scales = []
    for column in parts.T.tolist():
        scale, *others = {scale for coefficient, scale in column if coefficient} or {sympy.S.One}
        if others or not all(map(_is_surely_nonzero, sympy.Mul.make_args(scale))):
            return None
        scales.append(scale)
    return _Factored(each_distinct(lambda part: to_flint(part[0]), parts), np.array(scales, object))


def _is_surely_nonzero(value: sympy.Expr) -> bool:
    """A sum or a function could be 0 in disguise."""
    return bool(value.is_Atom or (value.is_Pow and value.base.is_Atom and value.exp.is_Rational))


def _over_a_field(matrix: Array) -> DomainMatrix:
    # Splitting log(6) into log(2) + log(3) shows sympy that they are not independent.
    rows = each_distinct(lambda value: sympy.expand_log(value, factor=True), matrix).tolist()
    return DomainMatrix.from_list_sympy(*matrix.shape, rows).to_field()


def _reduce_expressions(matrix: Array) -> tuple[Array, Sequence[int]]:
    distinct_rows = np.array(list(dict.fromkeys(map(tuple, matrix.tolist()))), object)
    echelon, pivots = _over_a_field(distinct_rows).rref()
    return np.array(echelon.to_Matrix().tolist(), object), pivots
