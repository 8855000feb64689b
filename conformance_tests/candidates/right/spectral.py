"""Spectral decompositions: SVD, pseudoinverses, eigenvectors, and log odds from log-softmax."""

import _arrays
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_hypotheses, design_rows
from _inference import inference
from _layout import spans, widths_of
from scipy import linalg, special

ABOUT = {"name": "spectral", "version": "1"}


def _polynomials(size):
    """The eigenvectors of the Jacobi matrix, whose eigenvalues are the scores."""
    k = np.arange(1, size)
    couplings = k * np.sqrt((size**2 - k**2) / (4 * k**2 - 1))
    vectors = linalg.eigh_tridiagonal(np.zeros(size), couplings)[1]
    return (vectors * np.sign(vectors[0]))[1:].T


def _design(blocks, rows):
    places = spans(widths_of(blocks))
    cube = np.zeros((len(blocks), len(blocks[0]), places[-1].stop))
    for layer, place, block in zip(cube, places, blocks, strict=True):
        layer[:, place] = block
    return np.vstack(cube if rows == "logit" else cube.swapaxes(0, 1))


def _log_probabilities(categories, baseline, blocks, coefficients):
    eta = _arrays.with_baseline(_arrays.predictor_table(blocks, coefficients), categories, baseline)
    return special.log_softmax(eta, axis=1)


def _spectrum(covariance):
    eigenvalues, vectors = np.linalg.eigh(covariance)
    return eigenvalues.clip(min=0), vectors


def _transform(t, coefficients, covariance):
    eigenvalues, vectors = _spectrum(covariance)
    axes = t @ vectors
    return {"coefficients": t @ coefficients, "covariance": axes * eigenvalues @ axes.T}


def _contrast(categories, baseline, point, a, b):
    vectors = _arrays.category_vectors(categories, baseline, point)
    return _arrays.pair_difference(vectors, categories, a, b)


def _log_odds(categories, baseline, point, a, b, coefficients):
    log_p = _log_probabilities(categories, baseline, [z[None] for z in point], coefficients)
    return _arrays.pair_difference(log_p[0], categories, a, b)


def _wald(estimate, c, covariance, level):
    eigenvalues, vectors = _spectrum(covariance)
    return inference(estimate, eigenvalues @ (c @ vectors) ** 2, np.sqrt(2) * special.erfinv(level))


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        return design_rows(_polynomials(len(levels)), levels, values)
    table = np.linalg.pinv(by_hypotheses(levels, scheme, reference))
    return design_rows(table[:, 1:], levels, values)


@checked
def design(blocks, rows):
    return _design(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    columns = _arrays.parameter_columns(parameters)
    return _design(blocks, rows) @ np.eye(columns.max() + 1)[columns]


@checked
def permutation(n, logits):
    return np.eye(n * logits).reshape(logits, n, -1).swapaxes(0, 1).reshape(n * logits, -1)


@checked
def predictors(blocks, coefficients, rows):
    return (_design(blocks, rows) * coefficients).sum(axis=1)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    return np.exp(_log_probabilities(categories, baseline, blocks, coefficients))


@checked
def information(categories, baseline, blocks, coefficients, totals):
    p = np.exp(_log_probabilities(categories, baseline, blocks, coefficients))
    p = np.delete(p, categories.index(baseline), axis=1)
    eigenvalues, vectors = _spectrum(p[:, :, None] * (np.eye(len(blocks)) - p[:, None, :]))
    roots = vectors * np.sqrt(totals[:, None] * eigenvalues)[:, None, :]
    cube = _design(blocks, "observation").reshape(*p.shape, -1)
    whitened = np.vstack(roots.swapaxes(1, 2) @ cube)
    return whitened.T @ whitened


@checked
def reparameterization(source, target):
    require_rank(np.linalg.cond(source) < 1e10 and np.linalg.cond(target) < 1e10)
    matrix = np.linalg.pinv(source) @ target
    require_span(source @ matrix, target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    return _transform(linalg.block_diag(*matrices), coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    """T is the pseudoinverse of the map that leads back."""
    back = _arrays.rebase_rows(np.eye(len(coefficients)), categories, new_baseline, baseline)
    return _transform(np.linalg.pinv(back), coefficients, covariance)


@checked
def contrast(categories, baseline, point, a, b):
    return _contrast(categories, baseline, point, a, b)


@checked
def wald(contrast, coefficients, covariance, level):
    return _wald(np.sum(contrast * coefficients), contrast, covariance, level)


@checked
def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    estimate = _log_odds(categories, baseline, point, a, b, coefficients)
    return _wald(estimate, _contrast(categories, baseline, point, a, b), covariance, level)


@checked
def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    estimates = [_log_odds(categories, baseline, z, a, b, coefficients) for z in (point, versus)]
    contrasts = [_contrast(categories, baseline, z, a, b) for z in (point, versus)]
    return _wald(np.subtract(*estimates), np.subtract(*contrasts), covariance, level)
