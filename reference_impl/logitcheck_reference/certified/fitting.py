"""The maximum likelihood estimate and its covariance, enclosed in balls."""

from typing import Any, NamedTuple

import numpy as np
from flint import arb, arb_mat, ctx

from ..errors import ModelError
from ..model import Model
from ..numeric.fitting import fit as float_fit
from ..structure import Array, likelihood
from ..structure.layout import spans
from .balls import exp
from .rationals import rationals

_MAX_REFINEMENTS = 40
_GUARD_DIGITS = (6, 24, 60)
"""Ill-conditioning widens the covariance's balls, and the box must then be smaller."""


class CertifiedFit(NamedTuple):
    """Arrays of `flint.arb`, in the model's order. Each ball holds the true value."""

    coefficients: Array
    covariance: Array


def fit(model: Model, blocks: Any, counts: Any, digits: int = 30) -> CertifiedFit:
    """Each radius is below 10^−digits standard errors. Floats count as their exact values.

    The float64 estimate is refined, and Krawczyk's test then proves that a small box around it
    holds a zero of the score. The likelihood is concave, so that zero is the maximum.
    """
    start = float_fit(model, blocks, counts)
    beta, sigma = (
        model.to_logit_order(each.values) for each in (start.coefficients, start.covariance)
    )
    for guard in _GUARD_DIGITS:
        with ctx.workprec(int(3.33 * (digits + 2 * guard)) + 40):
            found = _certify(_Likelihood(model, blocks, counts), beta, sigma, digits, guard)
        if found:
            return CertifiedFit(*map(model.to_model_order, found))
    raise ModelError(f"the problem is too ill-conditioned to certify to {digits} digits")


def _certify(
    balls: "_Likelihood", beta: Array, sigma: Array, digits: int, guard: int
) -> tuple[Array, Array] | None:
    errors = np.sqrt(sigma.diagonal())
    centre, preconditioner = _balls(beta), _balls(sigma)
    radii = _balls(errors) / arb(10) ** (digits + guard)
    # Steps with the float64 covariance in place of a new inverse gain some 14 digits each.
    for _ in range(_MAX_REFINEMENTS):
        step = preconditioner @ balls.score(centre)
        if (abs(step) < radii / 4).all():
            break
        centre = np.array([value.mid() for value in centre + step])
    else:
        return None
    offsets = radii * arb(0, 1)
    box = centre + offsets
    # The box's own width sets that of the information, so further bits would be wasted.
    with ctx.workprec(int(3.33 * (digits + guard)) + 8):
        information = balls.information(box)
    near_identity = _product(preconditioner, information)
    proved = (abs(step + (np.eye(len(beta), dtype=int) - near_identity) @ offsets) < radii).all()
    # Elimination widens balls, unless the matrix is close to I when measured in standard errors.
    units = _balls(errors)[:, None]
    scaled = _matrix(near_identity / units * units.T)
    covariance = units * _array(scaled.solve(_matrix(preconditioner / units), nonstop=True))
    width = np.array([float(each.rad()) for each in covariance.flat]).reshape(sigma.shape)
    narrow = (width < 10.0**-digits * np.outer(errors, errors)).all()
    return (box, covariance) if proved and narrow else None


def _balls(values: Any) -> Array:
    array = np.asarray(values)
    entries = (rationals(array) if array.dtype == object else array).ravel().tolist()
    return np.fromiter(map(arb, entries), object).reshape(array.shape)


def _matrix(array: Array) -> arb_mat:
    return arb_mat(len(array), array.shape[1], array.ravel().tolist())


def _array(matrix: arb_mat) -> Array:
    return np.fromiter(matrix.entries(), object).reshape(matrix.nrows(), matrix.ncols())


def _product(left: Array, right: Array) -> Array:
    return _array(_matrix(left) * _matrix(right))


class _Likelihood:
    def __init__(self, model: Model, blocks: Any, counts: Any) -> None:
        items = model.per_logit(blocks, "blocks", 2)
        arrays = {id(item): _balls(item) for item in {id(each): each for each in items}.values()}
        matrices = {key: _matrix(array) for key, array in arrays.items()}
        self._model, self._counts = model, _balls(counts)
        self._blocks = [arrays[id(item)] for item in items]
        self._matrices = [matrices[id(item)] for item in items]

    def _probabilities(self, beta: Array) -> Array:
        parts = zip(self._matrices, spans(self._model.widths), strict=True)
        eta = np.hstack([_array(z * _matrix(beta[span, None])) for z, span in parts])
        return likelihood.softmax(self._model.with_baseline_zero(eta), exp)

    def score(self, beta: Array) -> Array:
        return likelihood.score(self._model, self._blocks, self._probabilities(beta), self._counts)

    def information(self, beta: Array) -> Array:
        table, totals = self._probabilities(beta), self._counts.sum(axis=1)
        return likelihood.information(self._model, self._blocks, table, totals, _product)
