"""The constants of a candidate's arithmetic."""

import functools
import math

import numpy as np

from ..protocol.messages import Arithmetic

ELEMENTARY = 8
"""exp, log and the normal quantile are taken to be good to this many unit roundoffs."""
STANDARD_ERRORS = 0.005
"""How near the maximum of the likelihood a fit must come."""


@functools.cache
def precision_of(arithmetic: Arithmetic, digits: float | None = None) -> "Precision":
    return Precision(arithmetic, digits)


class Precision:
    """An exact candidate's irrational answers are judged as float64."""

    def __init__(self, arithmetic: Arithmetic, digits: float | None = None) -> None:
        single = arithmetic == "float32"
        limits = np.finfo(np.float32) if single else np.finfo(np.float64)
        usual = 4 if single else 10
        self.arithmetic = arithmetic
        self.exact = arithmetic == "exact"
        self.roundoff = float(limits.eps) / 2
        self.tiny = float(limits.tiny)
        self.largest = float(limits.max)
        self.digits = min(usual, digits or usual)
        self.lowered = self.digits < usual
        self.slack = 10.0**-self.digits

    def gamma(self, operations: float) -> float:
        """The relative error that so many roundings can add up to."""
        error = operations * self.roundoff
        return error / (1 - error) if error < 1 else math.inf
