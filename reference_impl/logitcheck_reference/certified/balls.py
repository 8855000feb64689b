"""Probabilities, information and intervals as balls, from exact rational input."""

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from flint import arb, ctx

from ..inference import Inference
from ..structure import Array, likelihood
from ..structure.design import linear_predictors
from ..structure.labels import Response

BITS = 160
exp: Callable[[Array], Array] = np.frompyfunc(
    lambda x: x.exp() if type(x) is arb else arb(x).exp(), 1, 1
)


def probabilities(response: Response, blocks: Sequence[Array], coefficients: Array) -> Array:
    predictors = response.with_baseline_zero(linear_predictors(blocks, coefficients))
    with ctx.workprec(BITS):
        return likelihood.softmax(predictors, exp)


def information(
    response: Response, blocks: Sequence[Array], probabilities: Array, totals: Array
) -> Array:
    likelihood.require_totals(totals, len(probabilities))
    with ctx.workprec(BITS):
        return likelihood.information(response, blocks, probabilities, totals.astype(object))


class BallInference(Inference):
    """Read it through `as_dict`, which sets the working precision."""

    @staticmethod
    def _sqrt(value: Any) -> arb:
        return arb(value).sqrt()

    @staticmethod
    def _exp(value: Any) -> arb:
        return arb(value).exp()

    @cached_property
    def quantile(self) -> arb:
        return arb(self.level).erfinv() * arb(2).sqrt()

    def as_dict(self) -> dict[str, Any]:
        with ctx.workprec(BITS):
            return super().as_dict()
