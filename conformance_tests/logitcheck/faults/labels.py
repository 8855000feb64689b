"""Categories, baselines and levels that are mixed up."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure.layout import spans

from .fault import PAIRWISE, Asked, Fault
from .wald import with_contrast

BY_CATEGORY = ("probabilities", "rebase", "contrast", *PAIRWISE)

BASELINE_IGNORED = Fault(
    "baseline-ignored",
    "The first or the last category is treated as the baseline, whichever was named. Results are "
    "tied to positions, so they carry the wrong categories' names.",
    "Find `baseline` in `categories`. The logits are the others, in order, and the baseline keeps "
    "its own place in the output.",
    conventional=True,
)
BASELINE_IGNORED.add("first", BY_CATEGORY, lambda q: q.right(baseline=q["categories"][0]))
BASELINE_IGNORED.add("last", BY_CATEGORY, lambda q: q.right(baseline=q["categories"][-1]))

Fault(
    "baseline-as-reference",
    "The baseline is chosen as a factor's reference level often is: the label that sorts first. "
    "The baseline of the response and the reference level of a predictor are separate choices.",
    "Take the baseline from `baseline`, and a reference level from `reference`.",
).add("sorts_first", BY_CATEGORY, lambda q: q.right(baseline=min(q["categories"])))

CATEGORIES_SORTED = Fault(
    "categories-sorted",
    "The categories are sorted, so coefficients or results go to the wrong ones.",
    "Keep the order of `categories`. Avoid `sort`, `unique` and factor constructors that sort.",
)
CATEGORIES_SORTED.add(
    "throughout", BY_CATEGORY, lambda q: q.right(categories=sorted(q["categories"]))
)


@CATEGORIES_SORTED.form("probabilities")
def in_the_output(q: Asked) -> Any:
    return q.right()[:, [q["categories"].index(name) for name in sorted(q["categories"])]]


@CATEGORIES_SORTED.form("probabilities")
def among_the_logits(q: Asked) -> Any:
    ordered = sorted(q["categories"])
    return q.right(categories=ordered)[:, [ordered.index(name) for name in q["categories"]]]


LOGIT_INDEX = Fault(
    "logit-index",
    "A category's position among the categories is used as the index of its logit. After the "
    "baseline, the two differ by one.",
    "Look the category up in the list of logits, which leaves out the baseline.",
)


@LOGIT_INDEX.form("contrast", "log_odds")
def baseline_not_skipped(q: Asked) -> Any:
    vector = np.zeros(sum(q.widths))
    for name, sign in (q["a"], 1), (q["b"], -1):
        if name != q["baseline"]:
            at = q["categories"].index(name) % len(q.widths)
            vector[spans(q.widths)[at]] += sign * q["point"][at]
    return with_contrast(q, vector)


LEVEL_ORDER = Fault(
    "level-order",
    "The declared order of the levels is ignored: they are sorted, or taken as they first appear.",
    "Build the columns from `levels`, in that order.",
)
LEVEL_ORDER.add("sorted", ["coding"], lambda q: q.right(levels=sorted(q["levels"])))
LEVEL_ORDER.add(
    "as_observed", ["coding"], lambda q: q.right(levels=[*dict.fromkeys(q["values"] + q["levels"])])
)

REFERENCE_IGNORED = Fault(
    "reference-ignored",
    "A fixed level is the reference, whichever was named: the first or the last, as a response's "
    "baseline would be, or the one that sorts first.",
    "Leave out the column of `reference`, or in sum coding give that level −1.",
)


def fixed_reference(q: Asked, choose: Callable[[list[str]], str]) -> Any:
    return q.right(reference=None if q["reference"] is None else choose(q["levels"]))


REFERENCE_IGNORED.add("first", ["coding"], partial(fixed_reference, choose=lambda each: each[0]))
REFERENCE_IGNORED.add("last", ["coding"], partial(fixed_reference, choose=lambda each: each[-1]))
REFERENCE_IGNORED.add("sorts_first", ["coding"], partial(fixed_reference, choose=min))
REFERENCE_IGNORED.add("usual_default", ["coding"], lambda q: q.right(reference=None))

UNOBSERVED_LEVELS_DROPPED = Fault(
    "unobserved-levels-dropped",
    "Levels that do not occur among the values lose their columns.",
    "Take the columns from `levels`, so that new data gets the same columns as the fit.",
)


@UNOBSERVED_LEVELS_DROPPED.form("coding")
def only_observed(q: Asked) -> Any:
    return q.right(levels=[each for each in q["levels"] if each in (*q["values"], q["reference"])])


LABELS_CONFLATED = Fault(
    "labels-conflated",
    "Labels are compared loosely: without case, without spaces, or as numbers. One label is then "
    "taken for another.",
    "Compare labels as exact strings.",
)


def _as_number(label: str) -> object:
    try:
        return repr(float(label))
    except ValueError:
        return label


def loosely(q: Asked, key: Callable[[str], object]) -> Any:
    known = q["levels" if q.operation == "coding" else "categories"]

    def found(label: str) -> str:
        return next((each for each in known if key(each) == key(label)), label)

    if q.operation == "coding":
        return q.right(values=list(map(found, q["values"])))
    return q.right(a=found(q["a"]), b=found(q["b"]))


LABELS_CONFLATED.vary(
    ["coding", "contrast", "log_odds"],
    loosely,
    {"case": str.lower, "spaces": str.strip, "numbers": _as_number},
    lenient=True,
)
