"""K × p coefficients that sum to zero over the categories, sparse designs and compensated sums."""

import math

import _arrays
import _fitting
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_matrices, design_rows
from _inference import inference
from _layout import widths_of
from scipy import sparse, special, stats
from scipy.sparse.linalg import splu

ABOUT = {"name": "centred", "version": "1"}


def _polynomials(size):
    """The closed form of the discrete Chebyshev polynomials, a sum of binomials."""

    def value(k, x):
        return sum(
            (-1) ** (k - m) * math.comb(size - 1 - m, k - m) * math.comb(k + m, m) * math.comb(x, m)
            for m in range(k + 1)
        )

    columns = [[value(k, x) for x in range(size)] for k in range(1, size)]
    return np.column_stack([np.array(column, float) / math.hypot(*column) for column in columns])


def _times(matrix, vector):
    return np.array([math.fsum(row) for row in matrix * vector])


def _selector(columns):
    return sparse.csr_array((np.ones(len(columns)), (np.arange(len(columns)), columns)))


def _design(blocks, rows):
    stacked = sparse.block_diag([sparse.coo_array(block) for block in blocks], format="csr")
    if rows == "logit":
        return stacked
    return _selector(_arrays.by_observation(len(blocks[0]), len(blocks))) @ stacked


def _features(categories, baseline, blocks):
    """One design for all the categories, and the K × p × N map of β to centred coefficients."""
    widths = widths_of(blocks)
    shared = all(np.array_equal(block, blocks[0]) for block in blocks)
    x = blocks[0] if shared else np.hstack(blocks)
    positions = np.arange(sum(widths))
    placed = np.zeros((len(blocks), x.shape[1], len(positions)))
    placed[_arrays.owners(widths), positions % x.shape[1], positions] = 1
    placed = np.insert(placed, categories.index(baseline), 0, axis=0)
    return x, placed - placed.mean(axis=0)


def _probabilities(categories, baseline, blocks, coefficients):
    x, centring = _features(categories, baseline, blocks)
    return special.softmax(x @ (centring @ coefficients).T, axis=1)


def _gradients(categories, baseline, point):
    """The gradient of each category's centred score at the point."""
    x, centring = _features(categories, baseline, [z[None] for z in point])
    return x[0] @ centring


def _wald(c, coefficients, covariance, level):
    variance = math.fsum((np.outer(c, c) * covariance).ravel())
    return inference(math.fsum(c * coefficients), variance, math.sqrt(stats.chi2.ppf(level, 1)))


@checked
def coding(levels, values, scheme, reference):
    size = len(levels)
    if scheme == "polynomial":
        table = _polynomials(size)
    elif scheme == "difference":
        steps = np.tri(size, size - 1, -1)
        table = steps - steps.mean(axis=0)
    else:
        table = by_matrices(levels, scheme, reference)
    return design_rows(table, levels, values)


@checked
def design(blocks, rows):
    return _design(blocks, rows).toarray()


@checked
def constrained_design(blocks, rows, parameters):
    return (_design(blocks, rows) @ _selector(_arrays.parameter_columns(parameters))).toarray()


@checked
def permutation(n, logits):
    return _selector(_arrays.by_observation(n, logits)).toarray()


@checked
def predictors(blocks, coefficients, rows):
    x, centring = _features(range(len(blocks) + 1), 0, blocks)
    scores = np.column_stack([_times(x, weights) for weights in centring @ coefficients])
    return _arrays.stack(scores[:, 1:] - scores[:, :1], rows)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    return _probabilities(categories, baseline, blocks, coefficients)


@checked
def information(categories, baseline, blocks, coefficients, totals):
    """The information of all K categories' coefficients, carried to β by the chain rule."""
    x, centring = _features(categories, baseline, blocks)
    p = _probabilities(categories, baseline, blocks, coefficients)
    gradients = np.einsum("ir,krn->ikn", x, centring)
    deviations = np.vstack(gradients - p[:, None, :] @ gradients)
    return deviations.T @ (sparse.diags_array((totals[:, None] * p).ravel()) @ deviations)


@checked
def reparameterization(source, target):
    """Least squares as a sparse augmented system, with one step of refinement."""
    n, width = source.shape
    require_rank(np.linalg.matrix_rank(source) == np.linalg.matrix_rank(target) == width)
    scaled = sparse.eye_array(n) * np.linalg.norm(source, -2)
    system = sparse.block_array([[scaled, source], [source.T, None]], format="csc")
    right = np.vstack([target, np.zeros((width, width))])
    solve = splu(system).solve
    solution = solve(right)
    matrix = (solution + solve(right - system @ solution))[n:]
    require_span(source @ matrix, target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    t = _design(matrices, "logit")
    return {"coefficients": _times(t.toarray(), coefficients), "covariance": t @ (t @ covariance).T}


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    logits = len(categories) - 1
    identity = np.eye(len(coefficients) // logits)
    centring = _features(categories, baseline, [identity] * logits)[1]
    new = categories.index(new_baseline)

    def restate(array):
        centred = centring @ array
        return np.delete(centred - centred[new], new, axis=0).reshape(array.shape)

    return {"coefficients": restate(coefficients), "covariance": restate(restate(covariance).T)}


@checked
def contrast(categories, baseline, point, a, b):
    return _arrays.pair_difference(_gradients(categories, baseline, point), categories, a, b)


@checked
def wald(contrast, coefficients, covariance, level):
    return _wald(contrast, coefficients, covariance, level)


@checked
def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    c = _arrays.pair_difference(_gradients(categories, baseline, point), categories, a, b)
    return _wald(c, coefficients, covariance, level)


@checked
def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    change = _gradients(categories, baseline, point) - _gradients(categories, baseline, versus)
    return _wald(_arrays.pair_difference(change, categories, a, b), coefficients, covariance, level)


fit = _fitting.quasi_newton
