"""Scalar loops, naive left-to-right sums and Gaussian elimination."""

import math
from functools import partial
from statistics import NormalDist

import _lists
from _checks import checked, require_span
from _codings import by_entries, design_rows
from _inference import inference
from _layout import distinct_names, flatten, logits_of, row_order, transpose, widths_of
from _lists import dot, total

ABOUT = {"name": "loops", "version": "1"}


def _polynomials(size):
    """The recurrence, in floating point."""
    table = []
    for x in range(1 - size, size, 2):
        t = [1.0, float(x)]
        for k in range(1, size - 1):
            t.append(((2 * k + 1) * x * t[k] - k * (size**2 - k**2) * t[k - 1]) / (k + 1))
        table.append(t[1:])
    lengths = [math.sqrt(dot(column, column)) for column in transpose(table)]
    return [[t / length for t, length in zip(row, lengths, strict=True)] for row in table]


def _softmax(eta):
    largest = max(eta)
    odds = [math.exp(value - largest) for value in eta]
    scale = 1 / total(odds)
    return [value * scale for value in odds]


def _wald(c, coefficients, covariance, level):
    size = len(c)
    variance = total(c[k] * covariance[k][m] * c[m] for k in range(size) for m in range(size))
    return inference(dot(c, coefficients), variance, NormalDist().inv_cdf(0.5 + level / 2))


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        return design_rows(_polynomials(len(levels)), levels, values)
    return design_rows(by_entries(levels, scheme, reference, float), levels, values)


@checked
def design(blocks, rows):
    return _lists.padded_rows(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    stacked = _lists.padded_rows(blocks, rows)
    return _lists.merge_columns(stacked, flatten(parameters), distinct_names(parameters))


@checked
def permutation(n, logits):
    matrix = [[0] * (n * logits) for _ in range(n * logits)]
    for i in range(n):
        for j in range(logits):
            matrix[i * logits + j][j * n + i] = 1
    return matrix


@checked
def predictors(blocks, coefficients, rows):
    eta = _lists.predictor_table(blocks, coefficients)
    return [eta[i][j] for i, j in row_order(len(eta), len(blocks), rows)]


@checked
def probabilities(categories, baseline, blocks, coefficients):
    place = categories.index(baseline)
    table = _lists.predictor_table(blocks, coefficients)
    return [_softmax([*eta[:place], 0.0, *eta[place:]]) for eta in table]


@checked
def information(blocks, coefficients, totals):
    owners = flatten([j] * width for j, width in enumerate(widths_of(blocks)))
    result = [[0.0] * len(owners) for _ in owners]
    for i, eta in enumerate(_lists.predictor_table(blocks, coefficients)):
        m, p = int(totals[i]), _softmax([*eta, 0.0])
        z = flatten(block[i].tolist() for block in blocks)
        for r, j in enumerate(owners):
            for s, k in enumerate(owners):
                result[r][s] += m * p[j] * ((j == k) - p[k]) * z[r] * z[s]
    return result


@checked
def reparameterization(source, target):
    _lists.eliminate(target, source, 1e-10)
    matrix = _lists.eliminate(source, target, 1e-10)
    require_span(_lists.product(source, matrix), target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    return _lists.map_fit(partial(_lists.recode_vector, matrices), coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    logits = logits_of(categories, baseline)
    width = len(coefficients) // len(logits)
    starts = {category: j * width for j, category in enumerate(logits)}

    def old(j, r, k, s):
        return 0.0 if baseline in (j, k) else covariance[starts[j] + r][starts[k] + s]

    def new(j, r, k, s):
        b = new_baseline
        return old(j, r, k, s) - old(j, r, b, s) - old(b, r, k, s) + old(b, r, b, s)

    places = [(j, r) for j in logits_of(categories, new_baseline) for r in range(width)]
    return {
        "coefficients": _lists.rebase_vector(categories, baseline, new_baseline, coefficients),
        "covariance": [[new(*row, *column) for column in places] for row in places],
    }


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
    change = [here - there for here, there in zip(point, versus, strict=True)]
    c = _lists.signed_point(categories, baseline, change, a, b)
    return _wald(c, coefficients, covariance, level)
