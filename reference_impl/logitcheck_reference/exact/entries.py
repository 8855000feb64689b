"""Between what users write, arrays of sympy expressions, and sympy matrices."""

import re
from decimal import Decimal
from fractions import Fraction
from numbers import Real
from typing import Any

import numpy as np
import sympy
from flint import fmpq
from sympy.polys.matrices import DomainMatrix

from ..errors import EntryError, ShapeError
from ..labelled import Labelled
from ..structure import Array

# The exponent is capped because 1e999999999 would take minutes to write out.
_NUMBER = re.compile(r"[-+]?(\d+/0*[1-9]\d*|(\d+\.?\d*|\.\d+)([eE][-+]?\d{1,4})?)")
_NO_NUMBER = ("nan", "na", "inf")
_QQ_IS_FLINT = sympy.QQ.dtype is fmpq


def entry(value: Any) -> sympy.Expr:
    if isinstance(value, sympy.Expr) and not value.is_Matrix:
        if value.is_Rational or value.is_Symbol:
            return value
        if value.has(sympy.nan, sympy.oo, -sympy.oo, sympy.zoo):
            raise EntryError(f"{value} is not finite")
        return value.xreplace({number: entry(str(number)) for number in value.atoms(sympy.Float)})
    if isinstance(value, fmpq):
        return sympy.Rational(int(value.p), int(value.q))
    if isinstance(value, int | Fraction):
        return sympy.Rational(*value.as_integer_ratio())
    if isinstance(value, str) and value.isidentifier() and value.lower() not in _NO_NUMBER:
        return sympy.Symbol(value, real=True)
    if isinstance(value, str | Real | Decimal) and _NUMBER.fullmatch(str(value).strip()):
        return entry(Fraction(str(value)))
    raise EntryError(f"{value!r} is not a finite number or a symbol's name")


def read(values: Any, what: str, ndim: int) -> Array:
    matrix = values.values if isinstance(values, Labelled) else values
    if isinstance(matrix, sympy.MatrixBase):
        matrix = matrix.flat() if ndim == 1 and 1 in matrix.shape else matrix.tolist()
    else:
        matrix = values
    array = np.array(matrix, dtype=object)
    if array.ndim != ndim or not array.size:
        kind = "vector" if ndim == 1 else "matrix with rows of equal length"
        raise ShapeError(f"the {what} must be a non-empty {kind}")
    try:
        return each_distinct(entry, array)
    except EntryError as error:
        raise EntryError(f"in the {what}, {error}") from None


def each_distinct(convert: Any, array: Array) -> Array:
    """Convert every entry. Designs repeat a few objects many times, so each is converted once."""
    entries = array.ravel().tolist()
    keys = list(map(id, entries))
    converted = {key: convert(item) for key, item in dict(zip(keys, entries, strict=True)).items()}
    return np.fromiter(map(converted.__getitem__, keys), object).reshape(array.shape)


def to_flint(value: sympy.Rational) -> fmpq:
    return fmpq(value.p, value.q)


def held_rationals(values: Any) -> Array | None:
    """The flint rationals inside a sympy matrix of rationals, without converting each."""
    matrix = values.values if isinstance(values, Labelled) else values
    # The public `to_DM` would search any other matrix for its domain, which is slow.
    held = getattr(matrix, "_rep", None)
    if not (_QQ_IS_FLINT and isinstance(held, DomainMatrix) and all(held.shape)):
        return None
    if held.domain not in (sympy.ZZ, sympy.QQ):
        return None
    return np.fromiter(held.convert_to(sympy.QQ).to_list_flat(), object).reshape(held.shape)


def show(array: Array) -> sympy.ImmutableMatrix:
    """A matrix, or a column for a vector."""
    table = array.reshape(len(array), -1)
    if not (_QQ_IS_FLINT and all(type(value) is fmpq for value in table.flat)):
        table = each_distinct(entry, table)
        if not all(value.is_Rational for value in table.flat):
            return sympy.ImmutableMatrix(table.tolist())
        table = each_distinct(sympy.QQ.from_sympy, table)
    return DomainMatrix(table.tolist(), table.shape, sympy.QQ).to_Matrix().as_immutable()
