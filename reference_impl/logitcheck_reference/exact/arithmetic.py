"""Checking and computing on sympy expressions."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import sympy
from sympy.polys.rings import sring

from ..certified.rationals import is_semidefinite
from ..errors import CovarianceError, EntryError
from ..estimates import Arithmetic
from ..inference import Inference
from ..numeric.arithmetic import FLOATS
from ..structure import Array, likelihood
from . import entries, span


class ExactInference(Inference):
    def __post_init__(self) -> None:
        if not self.level.is_number:
            raise EntryError(f"the confidence level must be a number, got {self.level}")
        super().__post_init__()

    @staticmethod
    def _sqrt(value: Any) -> sympy.Expr:
        return sympy.sqrt(value)

    @staticmethod
    def _exp(value: Any) -> sympy.Expr:
        return sympy.exp(value)

    @property
    def quantile(self) -> sympy.Expr:
        return sympy.sqrt(2) * sympy.erfinv(self.level)


class Expressions(Arithmetic[sympy.ImmutableMatrix]):
    inference = ExactInference

    def read(self, values: Any, what: str, ndim: int) -> Array:
        return entries.read(values, what, ndim)

    def show(self, array: Array) -> sympy.ImmutableMatrix:
        return entries.show(array)

    def evaluate(self, formula: Callable[..., Sequence[Any]], *arrays: Array) -> Sequence[Any]:
        """Work in a polynomial ring, where products come out expanded at no extra cost."""
        ring = _Ring([value for array in arrays for value in array.flat])
        results = formula(*(entries.each_distinct(ring.element, array) for array in arrays))
        return [
            entries.each_distinct(ring.expression, result)
            if isinstance(result, np.ndarray)
            else ring.expression(result)
            for result in results
        ]

    def softmax(self, predictors: Array) -> Array:
        return likelihood.softmax(predictors, np.frompyfunc(sympy.exp, 1, 1))

    def rank(self, matrix: Array) -> int:
        return span.rank(matrix)

    def require_semidefinite(self, covariance: Array) -> None:
        """Where there are symbols, only symmetry and the known variances can be checked."""
        unequal = np.argwhere(covariance != covariance.T)
        if any(sympy.expand(covariance[i, j] - covariance[j, i]) != 0 for i, j in unequal):
            raise CovarianceError("the covariance is not symmetric")
        if all(value.is_Rational for value in covariance.flat):
            valid = is_semidefinite(entries.each_distinct(entries.to_flint, covariance))
        elif all(value.is_number for value in covariance.flat):
            return FLOATS.require_semidefinite(self.known_values(covariance))
        else:
            valid = not (self.known_values(covariance.diagonal()) < 0).any()
        if not valid:
            raise CovarianceError("the covariance is not positive semidefinite")

    def known_values(self, array: Array) -> Array:
        known = entries.each_distinct(lambda x: float(x) if x.is_number else np.nan, array)
        return known.astype(float)


class _Ring:
    """Rational polynomials in whatever the entries are made of: symbols, radicals, logs."""

    def __init__(self, values: Sequence[Any]) -> None:
        distinct = list(dict.fromkeys(map(entries.entry, values)))
        ring, polynomials = sring(distinct, field=True)
        self._ring = ring
        self._elements = dict(zip(distinct, polynomials, strict=True))

    def element(self, value: Any) -> Any:
        return self._elements[entries.entry(value)]

    def expression(self, element: Any) -> sympy.Expr:
        return self._ring(element).as_expr()


def symmetric_symbols(name: str, order: int) -> sympy.ImmutableMatrix:
    """A symmetric matrix of symbols name_i_j, such as a covariance left unspecified."""
    return sympy.ImmutableMatrix(
        order, order, lambda i, j: entries.entry(f"{name}_{min(i, j) + 1}_{max(i, j) + 1}")
    )


EXPRESSIONS = Expressions()
