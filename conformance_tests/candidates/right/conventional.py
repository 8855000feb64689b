"""A library that works natively in any one combination of the conventions."""

from functools import wraps
from types import SimpleNamespace

import _arrays
import dense
import numpy as np
from _checks import checked
from _inference import inference
from _layout import distinct_names, logits_of, row_order, widths_of
from scipy.special import ndtri, softmax


def make(conventions):
    fixed_baseline = {"any": None, "first": 0, "last": -1}[conventions.get("baseline", "any")]
    fixed_rows = conventions.get("rows", "any")
    shared = conventions.get("blocks") == "shared"
    by_predictor = conventions.get("coefficients") == "predictor"

    def native(operation):
        """Replace each argument that the library would never see by what it assumes."""

        @wraps(operation)
        def adapter(**arguments):
            categories = arguments.get("categories")
            if categories and fixed_baseline is not None:
                if arguments["baseline"] not in categories:
                    raise NotImplementedError("the library takes no baseline")
                arguments["baseline"] = categories[fixed_baseline]
            if "rows" in arguments and fixed_rows != "any":
                arguments["rows"] = fixed_rows
            for name in ("blocks", "point", "versus", "matrices"):
                if shared and name in arguments:
                    entries = arguments[name]
                    if categories and len(entries) != len(categories) - 1:
                        raise NotImplementedError("the library takes one design for all logits")
                    arguments[name] = [entries[0]] * len(entries)
            return operation(**arguments)

        return adapter

    def positions(widths):
        """For each logit, where its coefficients are."""
        places = [(j, k) for j, width in enumerate(widths) for k in range(width)]
        if by_predictor:
            places.sort(key=lambda place: place[::-1])
        owners = np.array([j for j, _ in places])
        return [np.flatnonzero(owners == j) for j in range(len(widths))]

    def scatter(blocks, rows, columns):
        order = row_order(len(blocks[0]), len(blocks), rows)
        result = np.zeros((len(order), max(map(max, columns)) + 1))
        for row, (i, j) in zip(result, order, strict=True):
            np.add.at(row, columns[j], blocks[j][i])
        return result

    def predictor_table(blocks, coefficients):
        betas = [coefficients[own] for own in positions(widths_of(blocks))]
        return np.column_stack(list(map(np.dot, blocks, betas)))

    def design(blocks, rows):
        return scatter(blocks, rows, positions(widths_of(blocks)))

    def constrained_design(blocks, rows, parameters):
        names = distinct_names(parameters)
        return scatter(blocks, rows, [list(map(names.index, own)) for own in parameters])

    def predictors(blocks, coefficients, rows):
        return _arrays.stack(predictor_table(blocks, coefficients), rows)

    def probabilities(categories, baseline, blocks, coefficients):
        eta = _arrays.with_baseline(predictor_table(blocks, coefficients), categories, baseline)
        return softmax(eta, axis=1)

    def information(categories, baseline, blocks, coefficients, totals):
        p = probabilities(categories, baseline, blocks, coefficients)
        p = np.delete(p, categories.index(baseline), axis=1).T
        places = positions(widths_of(blocks))
        result = np.empty((len(coefficients), len(coefficients)))
        for j, k in np.ndindex(len(blocks), len(blocks)):
            weights = totals * p[j] * ((j == k) - p[k])
            result[np.ix_(places[j], places[k])] = blocks[j].T * weights @ blocks[k]
        return result

    def recode(matrices, coefficients, covariance):
        t = np.zeros_like(covariance)
        for own, matrix in zip(positions(widths_of(matrices)), matrices, strict=True):
            t[np.ix_(own, own)] = matrix
        return _arrays.transform(t, coefficients, covariance)

    def rebase(categories, baseline, new_baseline, coefficients, covariance):
        signs = _arrays.rebase_rows(np.eye(len(categories) - 1), categories, baseline, new_baseline)
        identity = np.eye(len(coefficients) // len(signs))
        t = np.kron(identity, signs) if by_predictor else np.kron(signs, identity)
        return _arrays.transform(t, coefficients, covariance)

    def contrast(categories, baseline, point, a, b):
        c = np.zeros(sum(map(len, point)))
        places = positions(list(map(len, point)))
        for logit, own, z in zip(logits_of(categories, baseline), places, point, strict=True):
            c[own] = ((logit == a) - (logit == b)) * z
        return c

    def wald(contrast, coefficients, covariance, level):
        variance = contrast @ covariance @ contrast
        return inference(contrast @ coefficients, variance, ndtri((1 + level) / 2))

    def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
        return wald(contrast(categories, baseline, point, a, b), coefficients, covariance, level)

    def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
        here, there = (contrast(categories, baseline, z, a, b) for z in (point, versus))
        return wald(here - there, coefficients, covariance, level)

    routes = (
        *(design, constrained_design, predictors, probabilities, information),
        *(recode, rebase, contrast, wald, log_odds, log_odds_ratio),
    )
    return SimpleNamespace(
        ABOUT={"name": "conventional", "version": "1", "conventions": dict(conventions)},
        coding=dense.coding,
        permutation=dense.permutation,
        reparameterization=dense.reparameterization,
        **{route.__name__: native(checked(route)) for route in routes},
    )


AWKWARD = {
    "baseline": "last",
    "rows": "observation",
    "blocks": "shared",
    "coefficients": "predictor",
}
globals().update(vars(make(AWKWARD)))
