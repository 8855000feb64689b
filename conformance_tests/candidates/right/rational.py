"""Exact fractions, with 50-digit floating point for the irrational results."""

from fractions import Fraction
from functools import partial

import _lists
import mpmath
from _checks import checked, require
from _codings import by_entries, design_rows
from _layout import distinct_names, flatten, row_order, transpose, widths_of
from _lists import dot

ABOUT = {"name": "rational", "version": "1", "arithmetic": "exact"}

mp = mpmath.mp.clone()
mp.dps = 50


def _real(fraction):
    return mp.mpf(fraction.numerator) / fraction.denominator


def _polynomials(size):
    """Gram–Schmidt on the powers of the scores."""
    basis = []
    for degree in range(size):
        vector = [Fraction(score**degree) for score in range(1, size + 1)]
        for lower, square in basis:
            weight = dot(vector, lower) / square
            vector = [x - weight * y for x, y in zip(vector, lower, strict=True)]
        basis.append((vector, dot(vector, vector)))
    return transpose(
        [float(_real(x) / mp.sqrt(_real(square))) for x in vector] for vector, square in basis[1:]
    )


def _softmax(eta):
    largest = max(eta)
    odds = [mp.exp(_real(value - largest)) for value in eta]
    normalizer = mp.fsum(odds)
    return [value / normalizer for value in odds]


def _wald(c, coefficients, covariance, level):
    estimate, variance = dot(c, coefficients), dot(c, _lists.times(covariance, c))
    centre, se = _real(estimate), mp.sqrt(_real(variance))
    margin = mp.sqrt(2) * mp.erfinv(_real(level)) * se
    irrational = {
        "se": se,
        "lower": centre - margin,
        "upper": centre + margin,
        "exp_estimate": mp.exp(centre),
        "exp_lower": mp.exp(centre - margin),
        "exp_upper": mp.exp(centre + margin),
    }
    rounded = {name: float(value) for name, value in irrational.items()}
    return {"estimate": estimate, "variance": variance, **rounded}


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        return design_rows(_polynomials(len(levels)), levels, values)
    return design_rows(by_entries(levels, scheme, reference, Fraction), levels, values)


@checked
def design(blocks, rows):
    return _lists.padded_rows(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    names = distinct_names(parameters)
    tied = [_lists.merge_columns(*pair, names) for pair in zip(blocks, parameters, strict=True)]
    return flatten(tied if rows == "logit" else transpose(tied))


@checked
def permutation(n, logits):
    columns = row_order(n, logits, "logit")
    return [[int(row == column) for column in columns] for row in sorted(columns)]


@checked
def predictors(blocks, coefficients, rows):
    return _lists.times(_lists.padded_rows(blocks, rows), coefficients)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    place = categories.index(baseline)
    return [
        [float(p) for p in _softmax([*eta[:place], 0, *eta[place:]])]
        for eta in _lists.predictor_table(blocks, coefficients)
    ]


@checked
def information(blocks, coefficients, totals):
    p = transpose(_softmax([*eta, 0]) for eta in _lists.predictor_table(blocks, coefficients))
    owners = flatten([j] * width for j, width in enumerate(widths_of(blocks)))
    columns = [list(map(_real, column)) for column in flatten(map(transpose, blocks))]
    result = []
    for j, left in zip(owners, columns, strict=True):
        weighted = [int(m) * pj * z for m, pj, z in zip(totals, p[j], left, strict=True)]
        by_logit = [
            [w * ((j == k) - pk) for w, pk in zip(weighted, p[k], strict=True)]
            for k in range(len(blocks))
        ]
        pairs = zip(owners, columns, strict=True)
        result.append([float(mp.fdot(by_logit[k], right)) for k, right in pairs])
    return result


@checked
def reparameterization(source, target):
    _lists.eliminate(target, source, 0)
    matrix = _lists.eliminate(source, target, 0)
    require(_lists.product(source, matrix) == target, "the spans differ")
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    return _lists.map_fit(partial(_lists.recode_vector, matrices), coefficients, covariance)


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
    here, there = (_lists.signed_point(categories, baseline, z, a, b) for z in (point, versus))
    c = [x - y for x, y in zip(here, there, strict=True)]
    return _wald(c, coefficients, covariance, level)
