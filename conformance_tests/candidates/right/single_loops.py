"""Scalar float32: right-to-left sums, one triangle of each symmetric matrix, Givens rotations."""

from functools import partial, reduce

import _lists
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_entries, design_rows
from _inference import inference
from _layout import distinct_names, flatten, row_order, transpose, widths_of
from _lists import total
from scipy.special import erfinv

ABOUT = {"name": "single_loops", "version": "1", "arithmetic": "float32"}

ZERO = np.float32(0)


def _dot(left, right):
    return _lists.dot(left[::-1], right[::-1])


def _polynomial(size, k):
    """The difference equation in the score, run towards the middle, where it is stable."""
    values = [ZERO, np.float32(1)]
    for x in range((size - 1) // 2):
        ahead, behind = (x + 1) * (x + 1 - size), x * (x - size)
        values.append(((k * (k + 1) + ahead + behind) * values[-1] - behind * values[-2]) / ahead)
    half = values[1:]
    column = [(-1) ** k * value for value in half[: size // 2]] + half[::-1]
    length = np.sqrt(_dot(column, column))
    return [value / length for value in column]


def _triangle(source, target):
    """Rotate [source target] until the source is upper triangular."""
    rows = [[*left, *right] for left, right in zip(source, target, strict=True)]
    width = len(source[0])
    for k in range(width):
        for i in range(k + 1, len(rows)):
            if rows[i][k]:
                length = np.hypot(rows[k][k], rows[i][k])
                cos, sin = rows[k][k] / length, rows[i][k] / length
                pairs = list(zip(rows[k], rows[i], strict=True))
                rows[k] = [cos * x + sin * y for x, y in pairs]
                rows[i] = [cos * y - sin * x for x, y in pairs]
    # Without pivoting, the diagonal alone does not reveal the rank.
    require_rank(np.linalg.cond([row[:width] for row in rows[:width]]) < 1e4)
    return rows


def _softmax(eta):
    normalizer = reduce(np.logaddexp, eta)
    return [np.exp(value - normalizer) for value in eta]


def _wald(c, coefficients, covariance, level):
    order = range(len(c) - 1, -1, -1)
    squares = total(c[k] * covariance[k][k] * c[k] for k in order)
    cross = total(c[k] * covariance[k][m] * c[m] for k in order for m in range(k))
    z = np.sqrt(np.float32(2)) * erfinv(np.float32(level))
    return inference(_dot(c, coefficients), squares + 2 * cross, z)


@checked
def coding(levels, values, scheme, reference):
    size = len(levels)
    if scheme == "polynomial":
        table = transpose(_polynomial(size, k) for k in range(1, size))
    else:
        table = by_entries(levels, scheme, reference, np.float32)
    return design_rows(table, levels, values)


@checked
def design(blocks, rows):
    return [
        [z if k == j else ZERO for k, block in enumerate(blocks) for z in block[i]]
        for i, j in row_order(len(blocks[0]), len(blocks), rows)
    ]


@checked
def constrained_design(blocks, rows, parameters):
    names, result = distinct_names(parameters), []
    for i, j in row_order(len(blocks[0]), len(blocks), rows):
        row = dict.fromkeys(names, ZERO)
        for name, z in zip(parameters[j][::-1], blocks[j][i][::-1], strict=True):
            row[name] += z
        result.append(list(row.values()))
    return result


@checked
def permutation(n, logits):
    positions = range(n * logits)
    return [[int(c == r % logits * n + r // logits) for c in positions] for r in positions]


@checked
def predictors(blocks, coefficients, rows):
    table = _lists.predictor_table(blocks, coefficients, _dot)
    return flatten(transpose(table) if rows == "logit" else table)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    place = categories.index(baseline)
    table = _lists.predictor_table(blocks, coefficients, _dot)
    return [_softmax([*eta[:place], ZERO, *eta[place:]]) for eta in table]


@checked
def information(blocks, coefficients, totals):
    owners = flatten([j] * width for j, width in enumerate(widths_of(blocks)))
    table = _lists.predictor_table(blocks, coefficients, _dot)
    lower = [[ZERO] * (r + 1) for r in range(len(owners))]
    for i in reversed(range(len(table))):
        p = _softmax([*table[i], ZERO])
        rest = [total(p[:j] + p[j + 1 :]) for j in range(len(blocks))]
        z = flatten(block[i] for block in blocks)
        for r, j in enumerate(owners):
            weighted = np.float32(totals[i]) * p[j] * z[r]
            for s, k in enumerate(owners[: r + 1]):
                lower[r][s] += weighted * (rest[j] if j == k else -p[k]) * z[s]
    positions = range(len(owners))
    return [[lower[max(r, s)][min(r, s)] for s in positions] for r in positions]


@checked
def reparameterization(source, target):
    _triangle(target, source)
    matrix = _lists.back_substitute(_triangle(source, target), len(source[0]))
    require_span(_lists.product(source, matrix), target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    zeros = [[ZERO] * len(matrix) for matrix in matrices]
    t = [
        flatten([*zeros[:j], row, *zeros[j + 1 :]])
        for j, matrix in enumerate(matrices)
        for row in matrix
    ]
    return _lists.map_fit(lambda x: [_dot(row, x) for row in t], coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    linear_map = partial(_lists.rebase_vector, categories, baseline, new_baseline)
    return _lists.map_fit(linear_map, coefficients, covariance)


@checked
def contrast(categories, baseline, point, a, b):
    return _lists.signed_point(categories, baseline, point, a, b)


@checked
def wald(contrast, coefficients, covariance, level):
    return _wald(contrast, coefficients, covariance, level)


@checked
def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    c = _lists.signed_point(categories, baseline, point, a, b)
    return _wald(c, coefficients, covariance, level)


@checked
def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    here = _lists.signed_point(categories, baseline, point, a, b)
    there = _lists.signed_point(categories, baseline, versus, b, a)
    c = [x + y for x, y in zip(here, there, strict=True)]
    return _wald(c, coefficients, covariance, level)
