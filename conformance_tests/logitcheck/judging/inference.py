"""The oracle and bounds of an inference on c′β, which three operations share."""

import math
from collections.abc import Iterator

import numpy as np

from logitcheck_reference.certified.balls import BallInference
from logitcheck_reference.certified.rationals import rational, rationals
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.contrasts import moments, support

from ..cases.case import Case
from .bounds import norm, quadratic_gamma
from .precision import ELEMENTARY, Precision
from .quantity import Band, Expected, Quantity, around


def expect_inference(
    case: Case, precision: Precision, contrast: Array, magnitude: Array, terms: int
) -> Expected:
    """`magnitude` is |c| before any of its parts cancel, and `terms` counts those parts."""
    used = map(rationals, support(contrast, case["coefficients"], case["covariance"]))
    estimate, variance = map(rational, moments(*used))
    inference = BallInference("", estimate, variance, rational(case["level"]))
    true = {name: np.float64(float(value)) for name, value in inference.as_dict().items()}

    beta, sigma = case.floats["coefficients"], case.floats["covariance"]
    order, length = len(beta), norm(magnitude)
    estimate_bound = precision.gamma(terms) * (magnitude @ np.abs(beta)) + terms * precision.tiny
    deviation = magnitude @ np.sqrt(np.abs(sigma.diagonal()))
    variance_bound = quadratic_gamma(order, precision) * deviation**2 + order**2 * precision.tiny
    # A route through probabilities meets every logit, not only the two of the pair.
    vectors = [z for name in ("point", "versus") for z in case.floats.get(name, ())]
    estimate_scale = 1 + max([length, *map(norm, vectors)]) * norm(beta)
    variance_scale = length**2 * norm(sigma)

    z, slack = float(inference.quantile), precision.slack
    should = dict(_radii(true, z, estimate_bound, variance_bound, 0, precision))
    estimate_bound += slack * estimate_scale
    variance_bound += slack * variance_scale
    must = dict(_radii(true, z, estimate_bound, variance_bound, slack, precision))

    expected = {
        name: Quantity(
            true[name],
            around(true[name], should[name]),
            around(true[name], must[name]),
            (must[name] - should[name]) / slack,
            may_be_nan=name not in ("estimate", "variance") and true["variance"] <= variance_bound,
        )
        for name in must
    }
    expected["estimate"].exact, expected["variance"].exact = estimate, variance
    for name in ("estimate", "lower", "upper"):
        expected[f"exp_{name}"] = _exponentiated(expected[name], true[f"exp_{name}"], precision)
    return expected


def _radii(
    true: dict[str, np.float64],
    z: float,
    estimate: float,
    variance: float,
    slack: float,
    precision: Precision,
) -> Iterator[tuple[str, float]]:
    """Carry the errors of the estimate and the variance through to the SE and the endpoints."""
    gamma, v, se = precision.gamma, true["variance"], true["se"]
    # The differences of square roots, written so that nothing cancels.
    below = variance / (se + math.sqrt(v - variance)) if v > variance else se
    root = max(below, variance / (math.sqrt(v + variance) + se))
    density = math.exp(-z * z / 2) / math.sqrt(2 * math.pi)
    quantile = gamma(2) / density + (gamma(ELEMENTARY) + slack) * z
    inherited = estimate + z * root + quantile * (se + root)
    endpoint = inherited + gamma(3) * (abs(true["estimate"]) + z * se + inherited)
    yield "estimate", estimate
    yield "variance", variance
    yield "se", root + gamma(2) * (se + root)
    yield "lower", endpoint
    yield "upper", endpoint


def _exponentiated(logarithm: Quantity, value: np.float64, precision: Precision) -> Quantity:
    # Room for a product or ratio of two exponentials.
    error = precision.gamma(2 * ELEMENTARY + 1)

    def mapped(band: Band) -> Band:
        low = max(np.exp(band.low) * (1 - error) - precision.tiny, np.float64(0))
        return Band(low, np.exp(band.high) * (1 + error) + precision.tiny)

    return Quantity(
        value,
        mapped(logarithm.should),
        mapped(logarithm.must),
        logarithm.scale * value + precision.tiny / precision.roundoff,
        may_be_nan=logarithm.may_be_nan,
        vacuous=bool(logarithm.must.high - logarithm.value > 1),
    )
