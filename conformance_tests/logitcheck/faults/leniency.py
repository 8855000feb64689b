"""Invalid input that gets an answer."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference import RankError, SpanError
from logitcheck_reference.structure import Array

from .fault import DESIGNS, PAIRWISE, Asked, Fault

UNKNOWN_LEVEL_CODED = Fault(
    "unknown-level-coded",
    "A level that was never declared is coded as the reference level, or as zeros. Its predictions "
    "are then those of another level, with no error.",
    "Refuse a value that is not among the levels.",
)


@UNKNOWN_LEVEL_CODED.form("coding", lenient=True)
def as_zeros(q: Asked) -> Any:
    known = np.array([value in q["levels"] for value in q["values"]])
    rows = as_level(q, q["levels"][0])
    rows[~known, 1:] = 0
    return rows


def as_level(q: Asked, level: str) -> Any:
    return q.right(values=[value if value in q["levels"] else level for value in q["values"]])


UNKNOWN_LEVEL_CODED.add("as_first", ["coding"], lambda q: as_level(q, q["levels"][0]), lenient=True)
UNKNOWN_LEVEL_CODED.add("as_last", ["coding"], lambda q: as_level(q, q["levels"][-1]), lenient=True)


@UNKNOWN_LEVEL_CODED.form("coding", lenient=True)
def as_reference(q: Asked) -> Any:
    return as_level(q, q["levels"][0] if q["reference"] is None else q["reference"])


UNKNOWN_AS_BASELINE = Fault(
    "unknown-as-baseline",
    "A category that has no logit is taken to be the baseline, so a misspelt name gets an answer.",
    "Refuse a category that is not in `categories`.",
)


@UNKNOWN_AS_BASELINE.form("rebase", "contrast", *PAIRWISE, lenient=True)
def no_logit_found(q: Asked) -> Any:
    named = [name for name in ("a", "b", "new_baseline") if name in q.args]
    return q.right(**{name: q["baseline"] for name in named if q[name] not in q["categories"]})


LENGTHS_UNCHECKED = Fault(
    "lengths-unchecked",
    "Arguments whose lengths do not match are cut short, padded or recycled.",
    "Compare the lengths first, and refuse a mismatch. Slices, `zip` and recycling hide it.",
)


def fitted_to_length(q: Asked, fit: Callable[[Array, int], Array]) -> Any:
    size = sum(q.widths)
    changes = {"coefficients": fit(q["coefficients"], size)}
    if "covariance" in q.args:
        changes["covariance"] = q["covariance"][:size, :size]
    return q.right(**changes)


LENGTHS_UNCHECKED.vary(
    ["predictors", "probabilities", "information", "recode", *PAIRWISE],
    fitted_to_length,
    {
        "extra_ignored": lambda vector, size: vector[:size],
        "recycled": np.resize,
        "padded": lambda vector, size: np.pad(vector, (0, size))[:size],
    },
    lenient=True,
)


@LENGTHS_UNCHECKED.form(*DESIGNS, "predictors", "probabilities", lenient=True)
def rows_cut_to_the_shortest(q: Asked) -> Any:
    return q.right(blocks=[block[: min(map(len, q["blocks"]))] for block in q["blocks"]])


def least_squares(q: Asked, overlooked: type[Exception]) -> Any:
    try:
        return q.right()
    except overlooked:
        return np.linalg.lstsq(q["source"], q["target"])[0]


Fault(
    "span-unchecked",
    "Designs of different spaces get the least-squares A, although source·A is not the target.",
    "Check the residual, and that A is square. Refuse unless source·A reproduces the target.",
).add(
    "least_squares",
    ["reparameterization"],
    partial(least_squares, overlooked=SpanError),
    lenient=True,
)

Fault(
    "rank-unchecked",
    "A rank-deficient design gets an A all the same: one of many, or a singular one.",
    "Refuse unless both designs have full column rank.",
).add(
    "least_squares",
    ["reparameterization"],
    partial(least_squares, overlooked=RankError),
    lenient=True,
)
