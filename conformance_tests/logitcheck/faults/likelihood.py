"""Mistakes in probabilities and in the information."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from scipy import special

from logitcheck_reference.structure import Array, likelihood
from logitcheck_reference.structure.design import linear_predictors
from logitcheck_reference.structure.labels import Response

from .fault import Asked, Fault
from .wald import within_logits

Link = Callable[[Array, int], Array]
"""From the n × K logits, and the baseline's column, to the probabilities."""
PROBABILITIES, INFORMATION = ["probabilities"], ["information"]


def with_link(q: Asked, link: Link) -> Array:
    response = Response(q["categories"], q["baseline"])
    eta = response.with_baseline_zero(linear_predictors(q["blocks"], q["coefficients"]))
    table = link(eta, response.baseline_position)
    if q.operation == "probabilities":
        return table
    return likelihood.information(response, q["blocks"], table, q["totals"])


def links(fault: Fault, operations: list[str], **forms: Link) -> None:
    fault.vary(operations, with_link, forms)


def _normalized(weights: Array) -> Array:
    return likelihood.softmax(weights, lambda same: same)


def _softmax(eta: Array) -> Array:
    return special.softmax(eta, axis=1)


def _others(table: Array, baseline: int) -> Array:
    return np.delete(table, baseline, axis=1)


def _baseline_as_rest(others: Array, baseline: int) -> Array:
    return np.insert(others, baseline, 1 - others.sum(axis=1), axis=1)


SOFTMAX_OVERFLOW = Fault(
    "softmax-overflow",
    "The logits are exponentiated without first subtracting each row's largest. In float64 the sum "
    "overflows from about 709, which gives zeros, and each term from 710, which gives NaN.",
    "Subtract each row's largest logit, counting the baseline's 0, before exponentiating.",
)
links(
    SOFTMAX_OVERFLOW,
    PROBABILITIES + INFORMATION,
    unshifted=lambda eta, _: _normalized(np.exp(eta)),
    one_shift_for_all_rows=lambda eta, _: _normalized(np.exp(eta - eta.max())),
    shift_without_baseline=lambda eta, at: _normalized(
        np.exp(eta - _others(eta, at).max(axis=1, keepdims=True))
    ),
)
links(
    SOFTMAX_OVERFLOW,
    PROBABILITIES,
    unshifted_with_remainder=lambda eta, at: _baseline_as_rest(
        _others(_normalized(np.exp(eta)), at), at
    ),
)

LOGITS_CLIPPED = Fault(
    "logits-clipped",
    "Large logits are cut off at a fixed limit. That avoids overflow, but changes the differences "
    "between them.",
    "Subtract each row's largest logit instead.",
)


def _clipped(eta: Array, _: int, limit: float) -> Array:
    return _softmax(eta.clip(-limit, limit))


links(
    LOGITS_CLIPPED,
    PROBABILITIES,
    **{f"at_{limit}": partial(_clipped, limit=limit) for limit in (20, 30, 50, 100, 500, 700, 709)},
)

links(
    Fault(
        "probabilities-saturate",
        "With two categories, a probability becomes exactly 0 or 1 once the logit passes 15. The "
        "true value there is 3e-7 away, and its logarithm is lost altogether.",
        "Evaluate the logistic function without a cut-off.",
    ),
    PROBABILITIES,
    past_15=lambda eta, _: np.where(
        (np.abs(eta).max(axis=1, keepdims=True) > 15) & (eta.shape[1] == 2),
        _softmax(eta).round(),
        _softmax(eta),
    ),
)

PROBABILITIES_FLOORED = Fault(
    "probabilities-floored",
    "Small probabilities are raised to a fixed floor.",
    "Leave probabilities as they are, and guard logarithms by working with logits.",
)


def _floored(q: Asked, actual: dict[str, Array], right: dict[str, Array]) -> bool:
    (wrong,), (true,) = actual.values(), right.values()
    floor = wrong.min()
    near = np.abs(wrong - true.clip(floor)).max() <= 2 * floor * wrong.shape[1]
    exponent = np.log10(floor)
    return bool(true.min() < floor < 1e-2 and near and abs(exponent - exponent.round()) < 1e-2)


PROBABILITIES_FLOORED.add(
    "floor", PROBABILITIES, lambda q: q.right().clip(1e-6), signature=_floored
)

links(
    Fault(
        "baseline-left-out",
        "The baseline is missing from the probabilities: it has no column, or its 1 is not in "
        "the denominator.",
        "Give the baseline the logit 0, and normalize over all K categories.",
    ),
    PROBABILITIES,
    no_column=lambda eta, at: _others(_softmax(eta), at),
    not_in_the_sum=lambda eta, at: (
        np.exp(eta) / np.exp(_others(eta, at)).sum(axis=1, keepdims=True)
    ),
    probability_zero=lambda eta, at: np.insert(_softmax(_others(eta, at)), at, 0, axis=1),
)
links(
    Fault(
        "separate-logistics",
        "Each logit goes through the logistic function on its own, as in K−1 binary models.",
        "The logits share one denominator: p_j = exp(η_j) / Σ_k exp(η_k).",
    ),
    PROBABILITIES,
    renormalized=lambda eta, _: _normalized(special.expit(eta)),
    remainder=lambda eta, at: _baseline_as_rest(special.expit(_others(eta, at)), at),
)
links(
    Fault(
        "logit-sign",
        "The logits have the wrong sign: they are read as the baseline against each category.",
        "η_j is log(p_j/p_baseline).",
    ),
    PROBABILITIES + INFORMATION,
    negated=lambda eta, _: _softmax(-eta),
)
links(
    Fault(
        "normalized-by-column",
        "The probabilities sum to 1 over the observations, not over the categories.",
        "Normalize each row.",
    ),
    PROBABILITIES,
    wrong_axis=lambda eta, _: _softmax(eta.T).T,
)

WEIGHTS_IGNORED = Fault(
    "weights-ignored",
    "Every row counts once, whatever its weight or its number of trials.",
    "Multiply each row's contribution by its weight.",
)
WEIGHTS_IGNORED.add("all_ones", INFORMATION, lambda q: q.right(totals=np.ones(len(q["totals"]))))
WEIGHTS_IGNORED.add("zero_as_one", INFORMATION, lambda q: q.right(totals=q["totals"].clip(1)))

WEIGHTS_RESCALED = Fault(
    "weights-rescaled",
    "The weights are squared, rooted or normalized. They are counts of trials, so the information "
    "is proportional to them.",
    "Use each weight as it is, and sum over the rows without averaging.",
)


def with_totals(q: Asked, change: Callable[[Array], Array]) -> Any:
    return q.right(totals=change(q["totals"].astype(float)))


WEIGHTS_RESCALED.vary(
    INFORMATION,
    with_totals,
    {
        "squared": np.square,
        "rooted": np.sqrt,
        "summing_to_one": lambda m: m / m.sum(),
        "summing_to_n": lambda m: m / m.mean(),
        "averaged_over_rows": lambda m: m / len(m),
    },
)

INFORMATION_SIGN = Fault(
    "information-sign",
    "A sign is wrong: this is the Hessian, or the blocks between logits are positive.",
    "The weight in block (j, k) is m·p_j·(δ_jk − p_k): positive within a logit, negative between.",
)
INFORMATION_SIGN.add("hessian", INFORMATION, lambda q: -q.right())
INFORMATION_SIGN.add(
    "between_logits", INFORMATION, lambda q: q.right() * (2 * within_logits(q) - 1)
)

INFORMATION_INCOMPLETE = Fault(
    "information-incomplete",
    "Blocks of the information are missing: those between logits, or one triangle.",
    "Fill block (j, k) for every j and k. Between logits its weight is −m·p_j·p_k.",
)
INFORMATION_INCOMPLETE.add("block_diagonal", INFORMATION, lambda q: q.right() * within_logits(q))
INFORMATION_INCOMPLETE.add(
    "upper_blocks", INFORMATION, lambda q: np.where(within_logits(q), q.right(), np.triu(q.right()))
)

INFORMATION_INVERTED = Fault(
    "information-inverted",
    "The information and the covariance are confused. Each is the inverse of the other.",
    "Invert the information to get the covariance, and only then.",
)
INFORMATION_INVERTED.add("inverse", INFORMATION, lambda q: np.linalg.inv(q.right()))
