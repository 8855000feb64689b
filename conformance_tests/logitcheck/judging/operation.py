"""An operation, as the judge sees it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass

import numpy as np

from logitcheck_reference import ModelError
from logitcheck_reference.certified.rationals import is_semidefinite

from ..cases.axes import Axis
from ..cases.case import Case
from .precision import Precision
from .quantity import Expected


@dataclass(frozen=True, eq=False)
class Operation:
    name: str
    result: Mapping[str, tuple[Axis, ...]]
    """The axes of each field."""
    expect: Callable[[Case, Precision], Expected]
    """The oracle and its bounds."""
    optional: tuple[str, ...] = ()
    is_fair: Callable[[Case, Precision], bool] = lambda case, precision: True
    """Whether a right candidate can be sure of the case in its arithmetic."""
    variants: Callable[[Case], Iterable[Case]] = lambda case: [case]
    """Ways to put one question, which are tried until one is not `unsupported`."""

    def is_valid(self, case: Case, precision: Precision) -> bool:
        return bool(self.expect_if_valid(case, precision))

    def expect_if_valid(self, case: Case, precision: Precision) -> Expected:
        if "covariance" in case.args:
            covariance = case.exact["covariance"]
            if not (np.array_equal(covariance, covariance.T) and is_semidefinite(covariance)):
                return {}
        try:
            return self.expect(case, precision)
        except ModelError:
            return {}
