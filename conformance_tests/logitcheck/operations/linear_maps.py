"""What `recode` and `rebase` share: T·β and T·Σ·T′, and their bounds."""

import numpy as np

from logitcheck_reference.structure.transforms import LinearMap, transform

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..judging.bounds import norm, quadratic_gamma
from ..judging.precision import Precision
from ..judging.quantity import Expected, bounded

FIELDS = {"coefficients": ["coefficients"], "covariance": ["covariance"]}


def expect_mapped(
    case: Case, precision: Precision, exact: LinearMap, rounded: LinearMap
) -> Expected:
    """`exact` and `rounded` are the same map, for rationals and for floats."""
    new_beta, new_sigma = transform(exact, case.exact["coefficients"], case.exact["covariance"])
    beta, sigma = case.floats["coefficients"], case.floats["covariance"]
    size = len(beta)
    magnitude = np.abs(rounded(np.eye(size)))
    terms = int(np.count_nonzero(magnitude, axis=1).max())
    beta_bound = precision.gamma(terms) * (magnitude @ np.abs(beta)) + terms * precision.tiny
    deviations = magnitude @ np.sqrt(np.abs(sigma.diagonal()))
    sigma_bound = quadratic_gamma(size, precision) * np.outer(deviations, deviations)
    sigma_bound += size**2 * precision.tiny
    scale = norm(magnitude)
    return {
        "coefficients": bounded(new_beta, beta_bound, scale * norm(beta), precision, rational=True),
        "covariance": bounded(
            new_sigma, sigma_bound, scale**2 * norm(sigma), precision, rational=True
        ),
    }


def draw_estimates(sampler: Sampler) -> Args:
    return sampler.estimates(sampler.blocks(2), singular=sampler.special(0.2))
