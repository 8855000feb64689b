"""The textbook: dense matrices, Kronecker products and one dense T for every linear map."""

import _fitting
import numpy as np
from _arrays import transform
from _checks import checked, require_rank, require_span
from _codings import by_matrices
from _inference import inference
from _layout import distinct_names, flatten
from scipy.linalg import block_diag
from scipy.stats import norm

ABOUT = {"name": "dense", "version": "1"}


def _polynomials(size):
    """The recurrence, in exact integers."""
    x = np.array(range(1 - size, size, 2), dtype=object)
    t = [x**0, x]
    for k in range(1, size - 1):
        t.append(((2 * k + 1) * x * t[k] - k * (size**2 - k**2) * t[k - 1]) // (k + 1))
    table = np.array(t[1:], dtype=float).T
    return table / np.linalg.norm(table, axis=0)


def _permutation(n, logits):
    return np.vstack([np.kron(np.eye(logits), unit) for unit in np.eye(n)])


def _design(blocks, rows):
    stacked = block_diag(*blocks)
    return stacked if rows == "logit" else _permutation(len(blocks[0]), len(blocks)) @ stacked


def _embedding(categories, baseline):
    """The K × J matrix that gives the baseline its 0."""
    return np.delete(np.eye(len(categories)), categories.index(baseline), axis=1)


def _probabilities(categories, baseline, blocks, coefficients):
    eta = (block_diag(*blocks) @ coefficients).reshape(len(blocks), -1).T
    eta = eta @ _embedding(categories, baseline).T
    odds = np.exp(eta - eta.max(axis=1, keepdims=True))
    return odds / odds.sum(axis=1, keepdims=True)


def _contrast(categories, baseline, point, a, b):
    embedding = _embedding(categories, baseline)
    return (embedding[categories.index(a)] - embedding[categories.index(b)]) @ block_diag(*point)


def _wald(c, coefficients, covariance, level):
    return inference(c @ coefficients, c @ covariance @ c, norm.ppf((1 + level) / 2))


@checked
def coding(levels, values, scheme, reference):
    size = len(levels)
    table = _polynomials(size) if scheme == "polynomial" else by_matrices(levels, scheme, reference)
    indicators = np.array([[value == level for level in levels] for value in values])
    return indicators @ np.column_stack([np.ones(size), table])


@checked
def design(blocks, rows):
    return _design(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    names = distinct_names(parameters)
    ties = np.array([[own == name for name in names] for own in flatten(parameters)])
    return _design(blocks, rows) @ ties


@checked
def permutation(n, logits):
    return _permutation(n, logits)


@checked
def predictors(blocks, coefficients, rows):
    return _design(blocks, rows) @ coefficients


@checked
def probabilities(categories, baseline, blocks, coefficients):
    return _probabilities(categories, baseline, blocks, coefficients)


@checked
def information(categories, baseline, blocks, coefficients, totals):
    p = _probabilities(categories, baseline, blocks, coefficients)
    p = p @ _embedding(categories, baseline)
    weights = [m * (np.diag(row) - np.outer(row, row)) for m, row in zip(totals, p, strict=True)]
    stacked = _design(blocks, "observation")
    return stacked.T @ block_diag(*weights) @ stacked


@checked
def reparameterization(source, target):
    require_rank(np.linalg.matrix_rank(source) == np.linalg.matrix_rank(target) == source.shape[1])
    matrix = np.linalg.lstsq(source, target)[0]
    require_span(source @ matrix, target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    return transform(block_diag(*matrices), coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    embedding, new = _embedding(categories, baseline), categories.index(new_baseline)
    differences = np.delete(embedding - embedding[new], new, axis=0)
    t = np.kron(differences, np.eye(len(coefficients) // len(differences)))
    return transform(t, coefficients, covariance)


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
