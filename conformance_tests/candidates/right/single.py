"""Vectorized float32, block by block, on single-precision BLAS and LAPACK."""

import _arrays
import _fitting
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_matrices
from _inference import inference
from _layout import spans, widths_of
from scipy import linalg, special

ABOUT = {"name": "single", "version": "1", "arithmetic": "float32"}


def _polynomials(size):
    """Arnoldi's process, orthogonalizing twice."""
    scores = np.linspace(-1, 1, size, dtype=np.float32)
    basis = np.zeros((size, size), np.float32)
    basis[0] = size**-0.5
    for k in range(1, size):
        vector = scores * basis[k - 1]
        for _ in range(2):
            vector -= (basis @ vector) @ basis
        basis[k] = vector / linalg.norm(vector)
    return basis[1:].T


def _design(blocks, rows):
    n, logits = len(blocks[0]), len(blocks)
    places = spans(widths_of(blocks))
    result = np.zeros((n * logits, places[-1].stop), np.float32)
    for j, block in enumerate(blocks):
        own = slice(j * n, (j + 1) * n) if rows == "logit" else slice(j, None, logits)
        result[own, places[j]] = block
    return result


def _probabilities(categories, baseline, blocks, coefficients):
    eta = _arrays.with_baseline(_arrays.predictor_table(blocks, coefficients), categories, baseline)
    return special.softmax(eta, axis=1)


def _transform(linear_map, coefficients, covariance):
    result = linear_map(linear_map(covariance).T)
    return {"coefficients": linear_map(coefficients), "covariance": result / 2 + result.T / 2}


def _contrast(categories, baseline, point, a, b):
    signs = [(category == a) - (category == b) for category in categories if category != baseline]
    return np.concatenate([sign * z for sign, z in zip(signs, point, strict=True)])


def _wald(c, coefficients, covariance, level):
    z = special.ndtri((1 + np.float32(level)) / 2)
    return inference(c @ coefficients, c @ (covariance @ c), z)


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        table = _polynomials(len(levels))
    else:
        table = by_matrices(levels, scheme, reference, np.float32)
    return np.insert(table, 0, 1, axis=1)[[levels.index(value) for value in values]]


@checked
def design(blocks, rows):
    return _design(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    stacked, columns = _design(blocks, rows), _arrays.parameter_columns(parameters)
    result = np.zeros((columns.max() + 1, len(stacked)), np.float32)
    np.add.at(result, columns, stacked.T)
    return result.T


@checked
def permutation(n, logits):
    return np.eye(n * logits, dtype=np.float32)[:, _arrays.by_observation(logits, n)]


@checked
def predictors(blocks, coefficients, rows):
    return _design(blocks, rows) @ coefficients


@checked
def probabilities(categories, baseline, blocks, coefficients):
    return _probabilities(categories, baseline, blocks, coefficients)


@checked
def information(categories, baseline, blocks, coefficients, totals):
    """The second moment of the score, less the square of its mean."""
    p = _probabilities(categories, baseline, blocks, coefficients)
    own = _arrays.owners(widths_of(blocks))
    z = np.hstack(blocks)
    mean = z * np.delete(p, categories.index(baseline), axis=1)[:, own]
    weighted = mean.T * totals.astype(np.float32)
    return (weighted @ z) * (own[:, None] == own) - weighted @ mean


@checked
def reparameterization(source, target):
    for matrix in (source, target):
        singular_values = linalg.svdvals(matrix)
        require_rank(singular_values[-1] > 1e-4 * singular_values[0])
    matrix = linalg.lstsq(source, target, lapack_driver="gelsy")[0]
    require_span(source @ matrix, target)
    return matrix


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
    here, there = (_contrast(categories, baseline, z, a, b) for z in (point, versus))
    return _wald(here - there, coefficients, covariance, level)


fit = _fitting.newton
