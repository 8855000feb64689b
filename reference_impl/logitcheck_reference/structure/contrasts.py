"""Pairwise contrasts, and the mean and variance of a linear combination."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from ..errors import ShapeError
from . import Array
from .labels import Response
from .layout import require_covariance, spans


def selector(response: Response, point: Sequence[Array], category: object) -> Array:
    """e_j, with η_j = e_j′β: z_j in block j and 0 elsewhere, or all 0 for the baseline."""
    response.require_one_per_logit(point, "design vectors")
    widths = [len(vector) for vector in point]
    selected = np.zeros(sum(widths), point[0].dtype)
    logit = response.logit_of(category)
    if logit is not None:
        selected[spans(widths)[logit]] = point[logit]
    return selected


def pair_contrast(response: Response, point: Sequence[Array], a: object, b: object) -> Array:
    """c_ab, with log(p_a/p_b) = c_ab′β."""
    contrast: Array = selector(response, point, a) - selector(response, point, b)
    return contrast


def point_difference(point: Sequence[Array], versus: Sequence[Array]) -> list[Array]:
    """z(x₁) − z(x₀) in each logit. Its pair contrast gives a log odds ratio."""
    shapes = [[vector.shape for vector in each] for each in (point, versus)]
    if shapes[0] != shapes[1]:
        raise ShapeError(f"the two points differ in shape: {shapes[0]} and {shapes[1]}")
    return [here - there for here, there in zip(point, versus, strict=True)]


def support(contrast: Array, coefficients: Array, covariance: Array) -> tuple[Array, Array, Array]:
    """The parts of c, β and Σ where c is not zero: the only ones that an inference reads."""
    if len(contrast) != len(coefficients):
        raise ShapeError(
            f"the contrast covers {len(contrast)} coefficients, but there are {len(coefficients)}"
        )
    require_covariance(covariance, len(coefficients))
    used = np.flatnonzero(contrast != 0)
    return contrast[used], coefficients[used], covariance[used][:, used]


def moments(contrast: Array, coefficients: Array, covariance: Array) -> tuple[Any, Any]:
    """c′β and c′Σc."""
    return contrast @ coefficients, contrast @ (covariance @ contrast)
