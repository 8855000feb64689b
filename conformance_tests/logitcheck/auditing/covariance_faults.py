"""Naming what is wrong with a covariance, or with standard errors, by reproducing them."""

from collections.abc import Iterator
from contextlib import suppress

import numpy as np
from scipy.linalg import block_diag

from logitcheck_reference import ModelError
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.layout import predictor_order

from .coefficient_faults import Finding
from .comparison import Comparison
from .slope import Slope

_NEAR, _WEAK = 0.02, 1e-4


def recognise(values: Array, slack: Array, slope: Slope) -> Finding | None:
    """`values` is a covariance, or a vector of standard errors, in the order of the claim."""
    floor = 1e-6 * slope.claim.errors
    variances = values.diagonal() if values.ndim == 2 else values**2
    with np.errstate(all="ignore"):
        for finding, matrix in _suspects(slope, variances):
            errors = np.sqrt(np.abs(matrix.diagonal()))
            right, scale = errors, errors + floor
            if values.ndim == 2:
                right, scale = matrix, np.outer(scale, scale)
            near = Comparison(values, slack, right, scale).worst
            if near <= _NEAR and near < _away(values, slack, slope) / 3:
                return finding
    return None


def _away(values: Array, slack: Array, slope: Slope) -> float:
    """From the right covariance, at the maximum or at the exported coefficients."""
    errors = slope.claim.errors
    return min(
        Comparison(values, slack, np.sqrt(right.diagonal()), errors).worst
        if values.ndim == 1
        else Comparison(values, slack, right, np.outer(errors, errors)).worst
        for right in (slope.claim.true_covariance, slope.covariance)
    )


def _suspects(slope: Slope, variances: Array) -> Iterator[tuple[Finding, Array]]:
    claim, sigma, information = slope.claim, slope.covariance, slope.information
    study = claim.study
    for order in _orders(slope, variances):
        said = "The right entries are stacked in another order than the coefficients."
        yield Finding("covariance-order", said), sigma[np.ix_(order, order)]

    eigenvalues, vectors = np.linalg.eigh(information)
    collapsed = Finding(
        "truncated-inverse",
        "The covariance has collapsed: the inverse dropped the information's weakest directions. "
        "Rescale the predictors with large values, and fit again.",
    )
    for dropped in range(1, min(200, int((eigenvalues < _WEAK * eigenvalues[-1]).sum())) + 1):
        kept = vectors[:, dropped:]
        yield collapsed, (kept / eigenvalues[dropped:]) @ kept.T

    within = block_diag(*(np.ones((width, width)) for width in claim.model.widths))
    independent = Finding("dropped-covariance", "The covariance between logits is left out.")
    yield independent, sigma * within
    yield independent, slope.inverse(information * within)
    yield Finding("variances-only", "Only the variances are there."), np.diag(sigma.diagonal())
    flipped = Finding("covariance-sign", "The covariance between logits has the wrong sign.")
    yield flipped, sigma * (2 * within - 1)
    yield Finding("information-inverted", "This is the information, not its inverse."), information
    yield Finding("se-as-variance", "These are variances, not standard errors."), sigma**2
    for other in claim.model.logits:
        with suppress(ModelError):
            said = f"This is the covariance for the baseline {other}."
            moved = claim.estimates(sigma).rebase(other).covariance.values
            if moved.shape == sigma.shape:
                yield Finding("covariance-not-mapped", said), moved

    totals = study.counts.sum(axis=1)
    unweighted = Finding("weights-ignored", "The covariance leaves out the weights.")
    if (totals != 1).any():
        yield unweighted, slope.inverse(slope.information_for(study.unweighted.sum(axis=1)))
        yield unweighted, slope.inverse(slope.information_for(np.ones(len(totals))))
        said = "The weights were scaled to a mean or a sum of 1, not taken as counts."
        yield Finding("weights-rescaled", said), sigma * totals.mean()
        yield Finding("weights-rescaled", said), sigma * totals.sum()
    factor = np.median(variances / sigma.diagonal())
    said = f"The inverse information is multiplied by {factor:.4g}."
    yield Finding("covariance-estimator", said), sigma * factor
    for counts in (study.counts, study.counts**2):
        products = slope.outer_products(counts)
        said = "This is a sandwich (robust) estimator."
        yield Finding("covariance-estimator", said), sigma @ products @ sigma
        said = "This is the inverse of the scores' outer product."
        yield Finding("covariance-estimator", said), slope.inverse(products)


def _orders(slope: Slope, variances: Array) -> Iterator[Array]:
    """The other stacking, and whatever order the variances themselves show."""
    by_predictor = predictor_order(slope.claim.model.widths)
    yield from (by_predictor, np.argsort(by_predictor))
    yield np.argsort(slope.covariance.diagonal())[np.argsort(np.argsort(variances))]
