"""Input validation for every route: one function for each operation, under its name."""

from functools import wraps
from inspect import signature

import numpy as np
from _layout import widths_of


def checked(route):
    """Validate all the arguments of the operation, then pass `route` those that it names."""
    check = globals()[route.__name__]
    wanted = signature(route).parameters

    @wraps(check)
    def operation(**arguments):
        check(**arguments)
        with np.errstate(all="ignore"):
            return route(**{name: arguments[name] for name in wanted})

    return operation


def require(condition, message):
    if not condition:
        raise ValueError(message)


def require_rank(condition):
    require(condition, "a design is rank-deficient")


def require_span(fitted, target):
    fitted, target = np.asarray(fitted), np.asarray(target)
    require(abs(fitted - target).max() <= 1e-3 * abs(target).max(), "the spans differ")


def _known(labels, *chosen):
    for label in chosen:
        require(label in labels, f"unknown label {label!r}")


def _one_for_each_logit(categories, entries):
    require(len(entries) == len(categories) - 1, "wrong number of logits")


def _length(vector, size):
    require(len(vector) == size, f"expected {size} entries, not {len(vector)}")


def _square(matrix, size):
    require(np.shape(matrix) == (size, size), f"expected a {size} by {size} matrix")


def _inference(size, coefficients, covariance, level):
    _length(coefficients, size)
    _square(covariance, size)
    require(0 < level < 1, "the level is not between 0 and 1")
    eigenvalues = np.linalg.eigvalsh(np.asarray(covariance, dtype=float))
    require(eigenvalues[0] >= -1e-10 * eigenvalues[-1], "the covariance is indefinite")


def coding(levels, values, scheme, reference):
    _known(levels, *values)
    if scheme in ("treatment", "sum"):
        _known(levels, reference)
    else:
        _known(("helmert", "difference", "polynomial"), scheme)


def design(blocks, rows):
    _known(("logit", "observation"), rows)
    require(len({len(block) for block in blocks}) == 1, "the blocks differ in height")


def constrained_design(blocks, rows, parameters):
    design(blocks, rows)
    require(list(map(len, parameters)) == widths_of(blocks), "each column needs one name")


def permutation(n, logits):
    require(n >= 1 and logits >= 1, "the sizes must be positive")


def predictors(blocks, coefficients, rows):
    design(blocks, rows)
    _length(coefficients, sum(widths_of(blocks)))


def probabilities(categories, baseline, blocks, coefficients):
    _known(categories, baseline)
    _one_for_each_logit(categories, blocks)
    predictors(blocks, coefficients, "logit")


def information(categories, baseline, blocks, coefficients, totals):
    probabilities(categories, baseline, blocks, coefficients)
    _length(totals, len(blocks[0]))


def reparameterization(source, target):
    require(np.shape(source) == np.shape(target), "the designs differ in shape")
    require_rank(len(source) >= len(source[0]))


def recode(matrices, coefficients, covariance):
    for matrix in matrices:
        _square(matrix, len(matrix))
    _length(coefficients, sum(widths_of(matrices)))
    _square(covariance, len(coefficients))


def rebase(categories, baseline, new_baseline, coefficients, covariance):
    _known(categories, baseline, new_baseline)
    require(len(coefficients) % (len(categories) - 1) == 0, "the logits differ in width")
    _square(covariance, len(coefficients))


def contrast(categories, baseline, point, a, b):
    _known(categories, baseline, a, b)
    _one_for_each_logit(categories, point)


def wald(categories, baseline, contrast, coefficients, covariance, level):
    _known(categories, baseline)
    _inference(len(contrast), coefficients, covariance, level)


def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    contrast(categories, baseline, point, a, b)
    _inference(sum(map(len, point)), coefficients, covariance, level)


def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    log_odds(categories, baseline, point, a, b, coefficients, covariance, level)
    require(list(map(len, versus)) == list(map(len, point)), "the points differ in shape")
