"""Triangular factors: QR, Cholesky with a pivoted fallback, and logsumexp."""

import _arrays
import _fitting
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_hypotheses, design_rows
from _inference import inference
from _layout import logits_of, spans, widths_of
from scipy import linalg, special

ABOUT = {"name": "factored", "version": "1"}


def _polynomials(size):
    """QR of the Legendre polynomials, which are far better conditioned than powers."""
    q, r = np.linalg.qr(np.polynomial.legendre.legvander(np.linspace(-1, 1, size), size - 1))
    return (q * np.sign(np.diag(r)))[:, 1:]


def _root(covariance):
    """A matrix L with L·L′ = covariance."""
    try:
        return np.linalg.cholesky(covariance)
    except np.linalg.LinAlgError:
        factor, pivots, rank, _ = linalg.lapack.dpstrf(covariance, lower=True)
        return np.tril(factor)[np.argsort(pivots), :rank]


def _pivoted_qr(matrix):
    q, r, pivots = linalg.qr(matrix, mode="economic", pivoting=True)
    require_rank(abs(r[-1, -1]) > 1e-10 * abs(r[0, 0]))
    return q, r, pivots


def _design(blocks, rows):
    stacked = linalg.block_diag(*blocks)
    if rows == "logit":
        return stacked
    return stacked[_arrays.by_observation(len(blocks[0]), len(blocks))]


def _probabilities(categories, baseline, blocks, coefficients):
    eta = _arrays.with_baseline(_arrays.predictor_table(blocks, coefficients), categories, baseline)
    return np.exp(eta - special.logsumexp(eta, axis=1, keepdims=True))


def _transform(linear_map, coefficients, covariance):
    root = linear_map(_root(covariance))
    return {"coefficients": linear_map(coefficients), "covariance": root @ root.T}


def _contrast(categories, baseline, point, a, b):
    places = dict(zip(logits_of(categories, baseline), spans(map(len, point)), strict=True))
    z = np.concatenate(point)
    c = np.zeros_like(z)
    if a != baseline:
        c[places[a]] += z[places[a]]
    if b != baseline:
        c[places[b]] -= z[places[b]]
    return c


def _wald(c, coefficients, covariance, level):
    se = np.linalg.norm(c @ _root(covariance))
    return inference(c @ coefficients, se**2, -special.ndtri((1 - level) / 2), se)


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        return design_rows(_polynomials(len(levels)), levels, values)
    table = linalg.inv(by_hypotheses(levels, scheme, reference))
    return table[[levels.index(value) for value in values]]


@checked
def design(blocks, rows):
    return _design(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    stacked, columns = _design(blocks, rows), _arrays.parameter_columns(parameters)
    return np.column_stack([stacked[:, columns == k].sum(axis=1) for k in np.unique(columns)])


@checked
def permutation(n, logits):
    return np.eye(n * logits)[_arrays.by_observation(n, logits)]


@checked
def predictors(blocks, coefficients, rows):
    return _arrays.stack(_arrays.predictor_table(blocks, coefficients), rows)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    return _probabilities(categories, baseline, blocks, coefficients)


@checked
def information(categories, baseline, blocks, coefficients, totals):
    """The Gram matrix of the scores of all the outcomes, each weighted by √(m·p)."""
    p = _probabilities(categories, baseline, blocks, coefficients)
    logit_categories = np.delete(np.arange(len(categories)), categories.index(baseline))
    own = logit_categories[_arrays.owners(widths_of(blocks))]
    z = np.hstack(blocks)
    scores = [
        np.sqrt(totals * p[:, k])[:, None] * ((own == k) - p[:, own]) * z
        for k in range(len(categories))
    ]
    r = np.linalg.qr(np.vstack(scores), mode="r")
    return r.T @ r


@checked
def reparameterization(source, target):
    _pivoted_qr(target)
    q, r, pivots = _pivoted_qr(source)
    projected = q.T @ target
    require_span(q @ projected, target)
    return linalg.solve_triangular(r, projected)[np.argsort(pivots)]


@checked
def recode(matrices, coefficients, covariance):
    return _transform(lambda x: _arrays.recode_rows(x, matrices), coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    def linear_map(x):
        return _arrays.rebase_rows(x, categories, baseline, new_baseline)

    return _transform(linear_map, coefficients, covariance)


@checked
def contrast(categories, baseline, point, a, b):
    return _contrast(categories, baseline, point, a, b)


@checked
def wald(contrast, coefficients, covariance, level):
    return _wald(contrast, coefficients, covariance, level)


@checked
def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    return _wald(_contrast(categories, baseline, point, a, b), coefficients, covariance, level)


@checked
def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    c = _contrast(categories, baseline, list(map(np.subtract, point, versus)), a, b)
    return _wald(c, coefficients, covariance, level)


fit = _fitting.trust_region
