"""The NumPy path of the reference implementation."""

from collections.abc import Sequence
from importlib.metadata import version
from typing import Any

import numpy as np

from logitcheck_reference import Factor, Model, numeric
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import named_coding
from logitcheck_reference.structure.labels import Response
from logitcheck_reference.structure.layout import RowOrder

ABOUT = {"name": "reference", "version": version("logitcheck")}

Labels = Sequence[str]
Arrays = Sequence[Array]
Fields = dict[str, Any]


def _model(arrays: Arrays, categories: Labels | None = None, baseline: str = "0") -> Model:
    """The protocol does not name columns, or in some operations categories: number them."""
    response = Response(categories or range(len(arrays) + 1), baseline)
    response.require_one_per_logit(arrays, "blocks or design vectors")
    columns = [[f"z{k}" for k in range(array.shape[-1])] for array in arrays]
    return Model(response.categories, baseline, dict(zip(response.logits, columns, strict=True)))


def _fields(estimates: numeric.Estimates) -> Fields:
    return {
        "coefficients": estimates.coefficients.values,
        "covariance": estimates.covariance.values,
    }


def coding(levels: Labels, values: Labels, scheme: str, reference: str | None) -> Array:
    return numeric.coding(Factor("f", levels, named_coding(scheme, reference)), values).values


def design(blocks: Arrays, rows: RowOrder) -> Array:
    return np.asarray(numeric.design(_model(blocks), blocks, rows))


def constrained_design(blocks: Arrays, rows: RowOrder, parameters: Sequence[Labels]) -> Array:
    return np.asarray(numeric.constrained_design(_model(blocks), blocks, parameters, rows))


def permutation(n: int, logits: int) -> Array:
    return np.asarray(numeric.permutation(Model(range(logits + 1), 0, ["z"]), n))


def predictors(blocks: Arrays, coefficients: Array, rows: RowOrder) -> Array:
    return numeric.Estimates(_model(blocks), coefficients).predictors(blocks, rows).values


def probabilities(categories: Labels, baseline: str, blocks: Arrays, coefficients: Array) -> Array:
    model = _model(blocks, categories, baseline)
    return numeric.Estimates(model, coefficients).probabilities(blocks).values


def reparameterization(source: Array, target: Array) -> Array:
    return numeric.reparameterization(source, target).values


def recode(matrices: Arrays, coefficients: Array, covariance: Array) -> Fields:
    return _fields(numeric.Estimates(_model(matrices), coefficients, covariance).recode(matrices))


def rebase(
    categories: Labels, baseline: str, new_baseline: str, coefficients: Array, covariance: Array
) -> Fields:
    model = _model(np.array_split(coefficients, len(categories) - 1), categories, baseline)
    model = Model(categories, baseline, model.columns[0])
    return _fields(numeric.Estimates(model, coefficients, covariance).rebase(new_baseline))


def contrast(categories: Labels, baseline: str, point: Arrays, a: str, b: str) -> Array:
    return numeric.contrast(_model(point, categories, baseline), a, b, point).values


def wald(contrast: Array, coefficients: Array, covariance: Array, level: float) -> Fields:
    estimates = numeric.Estimates(_model([coefficients]), coefficients, covariance)
    return estimates.wald(contrast, level).as_dict()


def log_odds(
    categories: Labels,
    baseline: str,
    point: Arrays,
    a: str,
    b: str,
    coefficients: Array,
    covariance: Array,
    level: float,
) -> Fields:
    estimates = numeric.Estimates(_model(point, categories, baseline), coefficients, covariance)
    return estimates.log_odds(a, b, point, level).as_dict()


def log_odds_ratio(
    categories: Labels,
    baseline: str,
    point: Arrays,
    versus: Arrays,
    a: str,
    b: str,
    coefficients: Array,
    covariance: Array,
    level: float,
) -> Fields:
    estimates = numeric.Estimates(_model(point, categories, baseline), coefficients, covariance)
    return estimates.log_odds_ratio(a, b, point, versus, level).as_dict()


def information(
    categories: Labels, baseline: str, blocks: Arrays, coefficients: Array, totals: Array
) -> Array:
    model = _model(blocks, categories, baseline)
    return numeric.Estimates(model, coefficients).information(blocks, totals).values


def fit(categories: Labels, baseline: str, blocks: Arrays, counts: Array) -> Fields:
    return _fields(numeric.fit(_model(blocks, categories, baseline), blocks, counts))
