"""Forward error bounds that several operations share. The specification derives each."""

import math
from collections.abc import Sequence

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import linear_predictors
from logitcheck_reference.structure.labels import Response

from .precision import ELEMENTARY, Precision


def norm(array: Array) -> float:
    return math.sqrt(np.square(array).sum())


def predictor_bound(blocks: Sequence[Array], coefficients: Array, precision: Precision) -> Array:
    """For each η in the n × (K−1) table: a dot product of q terms."""
    terms = np.array([block.shape[1] for block in blocks])
    magnitude = linear_predictors([np.abs(block) for block in blocks], np.abs(coefficients))
    bound: Array = magnitude * [precision.gamma(q) for q in terms] + terms * precision.tiny
    return bound


def row_norms(blocks: Sequence[Array]) -> Array:
    """Each observation's longest design vector, as a column."""
    squares = np.array([np.square(block).sum(axis=1) for block in blocks])
    norms: Array = np.sqrt(squares.max(axis=0))[:, None]
    return norms


def predictor_scale(blocks: Sequence[Array], coefficients: Array) -> Array:
    """1 + ‖z‖‖β‖ for each observation, as a column."""
    return 1 + row_norms(blocks) * norm(coefficients)


def probability_error(
    response: Response, blocks: Sequence[Array], coefficients: Array, precision: Precision
) -> Array:
    """The relative error of each probability: that of η, and then that of the softmax."""
    eta = response.with_baseline_zero(linear_predictors(blocks, coefficients))
    eta_error = response.with_baseline_zero(predictor_bound(blocks, coefficients, precision))
    size, gamma = len(response.categories), precision.gamma
    total = np.logaddexp.reduce(eta, axis=1, keepdims=True)
    softmax = (
        gamma(1) * (np.abs(eta - total) + np.abs(total) + 2 * math.log(size))
        + gamma(ELEMENTARY) * math.log(size)
        + gamma(size + 1 + 2 * ELEMENTARY)
    )
    error: Array = np.expm1(softmax + eta_error + eta_error.max(axis=1, keepdims=True))
    return error


def quadratic_gamma(order: int, precision: Precision) -> float:
    """For c′Σc summed in any order, or through a Cholesky factor."""
    return precision.gamma(max(order**2 + 1, 4 * order + 1))
