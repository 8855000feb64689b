"""Exported numbers against the right ones, in standard errors."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from logitcheck_reference.structure import Array

from ..exports.claim import Claim
from ..exports.covariance import Placed
from ..judging.precision import STANDARD_ERRORS

_ALL_DIGITS = 15


@dataclass(frozen=True)
class Comparison:
    actual: Array
    slack: Array
    """What rounding accounts for."""
    right: Array
    scale: Array

    @cached_property
    def away(self) -> Array:
        """Each error in units of its scale, less the rounding."""
        away: Array = np.maximum(np.abs(self.actual - self.right) - self.slack, 0) / self.scale
        return away

    @property
    def worst(self) -> float:
        return float(self.away.max())

    @property
    def agrees(self) -> bool:
        return self.worst <= STANDARD_ERRORS

    @property
    def blurred(self) -> Array:
        """The entries that are rounded by more than their scale, and so tell nothing."""
        return self.slack > self.scale

    @property
    def digits(self) -> float:
        """Correct digits in the worst entry, counted as `run` counts them."""
        error = (np.abs(self.actual - self.right) / (self.scale + np.abs(self.right))).max()
        return round(max(0.0, -float(np.log10(max(error, 10.0**-_ALL_DIGITS)))), 1)


def of_coefficients(claim: Claim) -> Comparison:
    return Comparison(claim.values, claim.slack, claim.true_values, claim.errors)


def of_covariance(placed: Placed, right: Array) -> Comparison:
    errors = np.sqrt(np.abs(right.diagonal()))
    return Comparison(placed.values, placed.slack, right, np.outer(errors, errors))
