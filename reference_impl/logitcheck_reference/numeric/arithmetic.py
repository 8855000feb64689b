"""Reading, checking and computing in float64."""

from collections.abc import Callable, Sequence
from functools import cached_property
from statistics import NormalDist
from typing import Any

import numpy as np

from ..errors import CovarianceError, EntryError, ShapeError
from ..estimates import Arithmetic
from ..inference import Inference
from ..structure import Array, likelihood

# How far a correlation may be off before it is a fault and not rounding.
_CORRELATION_SLACK = 1e-8


class FloatInference(Inference):
    def __post_init__(self) -> None:
        super().__post_init__()
        # Rounding can take a variance of 0 just below it.
        object.__setattr__(self, "variance", np.maximum(self.variance, 0.0))

    @staticmethod
    def _sqrt(value: Any) -> Any:
        return np.sqrt(value)

    @staticmethod
    def _exp(value: Any) -> Any:
        with np.errstate(over="ignore"):
            return np.exp(value)

    @cached_property
    def quantile(self) -> float:
        # The lower tail keeps the digits that (1 + level)/2 would lose.
        return -NormalDist().inv_cdf((1 - self.level) / 2)


class Floats(Arithmetic[Array]):
    inference = FloatInference

    def read(self, values: Any, what: str, ndim: int) -> Array:
        try:
            array = np.asarray(values, dtype=float)
        except (TypeError, ValueError) as error:
            raise EntryError(
                f"the {what} must be numbers in rows of equal length: {error}"
            ) from None
        if array.ndim != ndim or not array.size:
            kind = "vector" if ndim == 1 else "matrix"
            raise ShapeError(f"expected a non-empty {kind} for the {what}, got shape {array.shape}")
        if not np.isfinite(array).all():
            at = np.argwhere(~np.isfinite(array))[0]
            raise EntryError(f"entry {(at + 1).tolist()} of the {what} is {array[tuple(at)]}")
        return array

    def show(self, array: Array) -> Array:
        return np.asarray(array, dtype=float)

    def evaluate(self, formula: Callable[..., Sequence[Any]], *arrays: Array) -> Sequence[Any]:
        return formula(*arrays)

    def softmax(self, predictors: Array) -> Array:
        return likelihood.softmax(predictors - predictors.max(axis=1, keepdims=True), np.exp)

    def rank(self, matrix: Array) -> int:
        return int(np.linalg.matrix_rank(matrix / column_scales(matrix)))

    def require_semidefinite(self, covariance: Array) -> None:
        # Correlations, so that the verdict does not depend on the predictors' units.
        deviations = np.sqrt(np.abs(covariance.diagonal()))
        if covariance[deviations == 0].any():
            raise CovarianceError("a coefficient with variance 0 has a covariance that is not 0")
        deviations[deviations == 0] = 1
        correlation = covariance / deviations / deviations[:, None]
        if np.abs(correlation - correlation.T).max() > _CORRELATION_SLACK:
            raise CovarianceError("the covariance is not symmetric")
        try:
            np.linalg.cholesky(correlation + _CORRELATION_SLACK * np.eye(len(correlation)))
        except np.linalg.LinAlgError:
            raise CovarianceError("the covariance is not positive semidefinite") from None

    def known_values(self, array: Array) -> Array:
        return array


def column_scales(matrix: Array) -> Array:
    """A power of 2 near each column's largest entry: dividing by it is exact."""
    scales: Array = np.ldexp(1.0, np.frexp(np.abs(matrix).max(axis=0))[1])
    return scales


FLOATS = Floats()
