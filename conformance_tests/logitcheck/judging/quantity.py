"""A right value, with the two bands around it in which an answer meets SHOULD and MUST."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from logitcheck_reference.structure import Array

from .precision import Precision

# The right value is held in float64, so a band is widened by the rounding of it and of its ends.
_HELD = 2.0**-52


class Band(NamedTuple):
    low: Any
    high: Any

    def holds(self, actual: Any, precision: Precision) -> Any:
        """Entry by entry. An infinity is right where the band passes the largest float."""
        inside = (self.low <= actual) & (actual <= self.high)
        if inside.all():
            return inside
        inside |= (actual == np.inf) & (self.high > precision.largest)
        return inside | (actual == -np.inf) & (self.low < -precision.largest)


def around(value: Any, radius: Any) -> Band:
    widened = radius + (radius > 0) * _HELD * abs(value)
    return Band(value - widened, value + widened)


@dataclass(slots=True)
class Quantity:
    value: Any
    """In float64: an array, or a NumPy scalar."""
    should: Band
    must: Band
    scale: Any = 0.0
    """What an error is measured against when digits are counted."""
    exact: Any = None
    """The same value unrounded, where it is rational."""
    may_be_nan: bool = False
    vacuous: bool = False
    """The bound is too wide to tell right from wrong."""

    @property
    def radius(self) -> Any:
        return np.maximum(self.must.high - self.value, self.value - self.must.low)


Expected = dict[str, Quantity]
WHOLE = "result"
"""The field name of a result that is one array."""


def floats(exact: Any) -> Any:
    return np.asarray(exact, dtype=float)[()]


def copied(exact: Array) -> Quantity:
    """Entries that involve no arithmetic are exact at both levels."""
    value = floats(exact)
    return Quantity(value, Band(value, value), Band(value, value), exact=exact)


def bounded(true: Any, bound: Any, scale: Any, precision: Precision, rational: bool) -> Quantity:
    """SHOULD is the derived bound. MUST adds 10^−digits of the quantity's normwise scale."""
    value = floats(true)
    should, must = around(value, bound), around(value, bound + precision.slack * scale)
    return Quantity(value, should, must, scale, true if rational else None)
