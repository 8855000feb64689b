"""Shortcuts of the algebra: normal equations, einsum, p − p², 1 − Σp and exp(Δ)·exp(±z·se)."""

import _arrays
import numpy as np
from _checks import checked, require_rank, require_span
from _codings import by_hypotheses, design_rows
from _inference import inference
from _layout import logits_of, spans, split, widths_of
from scipy import linalg, stats

ABOUT = {"name": "normal_equations", "version": "1"}


def _polynomials(size):
    """Each degree is the residual of a regression on the lower ones."""
    scores = np.arange(1.0, size + 1)
    basis = np.full((size, 1), size**-0.5)
    for _ in range(size - 1):
        raised = scores * basis[:, -1]
        residual = raised - basis @ np.linalg.solve(basis.T @ basis, basis.T @ raised)
        basis = np.column_stack([basis, residual / np.sqrt(residual @ residual)])
    return basis[:, 1:]


def _gram(matrix):
    gram = np.einsum("ik,il->kl", matrix, matrix)
    require_rank(np.linalg.cond(gram) < 1e12)
    return gram


def _membership(widths):
    return np.eye(len(widths))[_arrays.owners(widths)]


def _design(blocks, rows):
    axes = "jik" if rows == "logit" else "ijk"
    return np.vstack(np.einsum(f"ik,kj->{axes}", np.hstack(blocks), _membership(widths_of(blocks))))


def _predictors(blocks, coefficients):
    return np.einsum("ik,k,kj->ij", np.hstack(blocks), coefficients, _membership(widths_of(blocks)))


def _logit_probabilities(blocks, coefficients):
    eta = _predictors(blocks, coefficients)
    shift = eta.max(axis=1, keepdims=True, initial=0)
    odds = np.exp(eta - shift)
    return odds / (np.exp(-shift) + odds.sum(axis=1, keepdims=True))


def _transform(t, coefficients, covariance):
    return {
        "coefficients": np.einsum("ik,k->i", t, coefficients),
        "covariance": np.einsum("ik,kl,ml->im", t, covariance, t),
    }


def _vectors(categories, baseline, point, a, b):
    vectors = _arrays.category_vectors(categories, baseline, point)
    return [vectors[categories.index(a)], -vectors[categories.index(b)]]


def _wald(terms, coefficients, covariance, level):
    """The inference on a sum of contrasts, multiplied out before anything cancels."""
    estimate = np.einsum("tk,k->t", terms, coefficients).sum()
    variance = np.einsum("tk,kl,ul->tu", terms, covariance, terms).sum()
    z = stats.norm.ppf(1 - (1 - level) / 2)
    result = inference(estimate, variance, z)
    margin = z * result["se"]
    # A factor can overflow or underflow where the product does not.
    if max(abs(estimate), margin) < 700:
        result["exp_lower"] = np.exp(estimate) * np.exp(-margin)
        result["exp_upper"] = np.exp(estimate) * np.exp(margin)
    return result


@checked
def coding(levels, values, scheme, reference):
    if scheme == "polynomial":
        return design_rows(_polynomials(len(levels)), levels, values)
    hypotheses = by_hypotheses(levels, scheme, reference)
    table = np.linalg.solve(hypotheses @ hypotheses.T, hypotheses).T
    return design_rows(table[:, 1:], levels, values)


@checked
def design(blocks, rows):
    return _design(blocks, rows)


@checked
def constrained_design(blocks, rows, parameters):
    columns = _arrays.parameter_columns(parameters)
    ties = split(np.eye(columns.max() + 1)[columns], widths_of(blocks))
    tied = list(map(np.dot, blocks, ties))
    return np.vstack(np.stack(tied, axis=0 if rows == "logit" else 1))


@checked
def permutation(n, logits):
    return np.einsum("ik,jl->ijlk", np.eye(n), np.eye(logits)).reshape(n * logits, -1)


@checked
def predictors(blocks, coefficients, rows):
    return _arrays.stack(_predictors(blocks, coefficients), rows)


@checked
def probabilities(categories, baseline, blocks, coefficients):
    p = _logit_probabilities(blocks, coefficients)
    return _arrays.with_baseline(p, categories, baseline, 1 - p.sum(axis=1))


@checked
def information(blocks, coefficients, totals):
    p = _logit_probabilities(blocks, coefficients).T
    places = spans(widths_of(blocks))
    result = np.empty((len(coefficients), len(coefficients)))
    for j, k in np.ndindex(len(blocks), len(blocks)):
        weights = p[j] - p[j] ** 2 if j == k else -p[j] * p[k]
        block = np.einsum("i,i,ir,is->rs", totals, weights, blocks[j], blocks[k])
        result[places[j], places[k]] = block
    return result


@checked
def reparameterization(source, target):
    _gram(target)
    matrix = np.linalg.inv(_gram(source)) @ (source.T @ target)
    require_span(source @ matrix, target)
    return matrix


@checked
def recode(matrices, coefficients, covariance):
    return _transform(linalg.block_diag(*matrices), coefficients, covariance)


@checked
def rebase(categories, baseline, new_baseline, coefficients, covariance):
    old, new = logits_of(categories, baseline), logits_of(categories, new_baseline)
    signs = [[(k == j) - (k == new_baseline) for k in old] for j in new]
    t = np.einsum("jk,rs->jrks", signs, np.eye(len(coefficients) // len(old)))
    return _transform(t.reshape(covariance.shape), coefficients, covariance)


@checked
def contrast(categories, baseline, point, a, b):
    return np.add(*_vectors(categories, baseline, point, a, b))


@checked
def wald(contrast, coefficients, covariance, level):
    return _wald(contrast[None], coefficients, covariance, level)


@checked
def log_odds(categories, baseline, point, a, b, coefficients, covariance, level):
    return _wald(_vectors(categories, baseline, point, a, b), coefficients, covariance, level)


@checked
def log_odds_ratio(categories, baseline, point, versus, a, b, coefficients, covariance, level):
    here = _vectors(categories, baseline, point, a, b)
    there = _vectors(categories, baseline, versus, b, a)
    return _wald(here + there, coefficients, covariance, level)
