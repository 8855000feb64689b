"""`fit`: the maximum likelihood estimate and its covariance, judged in standard errors."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import lru_cache, partial
from typing import Any

import numpy as np

from logitcheck_reference import Model, ModelError, numeric
from logitcheck_reference.certified import fitting
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import measure
from logitcheck_reference.structure.likelihood import require_counts

from ..cases.case import Args, Case, Spoiler
from ..cases.sampler import Sampler
from ..checks import Refusal, Sampled, Sequel, Worked
from ..checks.check import Draw
from ..checks.spoilers import UNEQUAL_ROWS, unknown
from ..judging.operation import Operation
from ..judging.precision import STANDARD_ERRORS, Precision
from ..judging.quantity import Expected, Quantity, around, floats

FORMS = ("rows", "counts", "weights")
_CERTAIN = 1e-6
_MAX_LOGIT, _MAX_LOGIT_VARIANCE, _MAX_CONDITION = 5, 16, 2e3


def model_of(args: Args) -> Model:
    logits = [name for name in args["categories"] if name != args["baseline"]]
    columns = ([str(k + 1) for k in range(block.shape[1])] for block in args["blocks"])
    return Model(args["categories"], args["baseline"], dict(zip(logits, columns, strict=False)))


def _grouped(case: Case) -> tuple[Model, list[Array], Array]:
    """Equal rows merged, which gives the same fit for less work."""
    case.response.require_one_per_logit(case["blocks"], "blocks")
    measure(case["blocks"])
    require_counts(case.response, case["blocks"], case["counts"])
    _, first, group = np.unique(np.hstack(case.floats["blocks"]), True, True, axis=0)
    counts = np.zeros((len(first), case["counts"].shape[1]), int)
    np.add.at(counts, group.ravel(), case["counts"])
    return model_of(case.args), [block[first] for block in case["blocks"]], counts


def expect(case: Case, precision: Precision) -> Expected:
    beta, sigma = map(floats, fitting.fit(*_grouped(case)))
    errors = np.sqrt(sigma.diagonal())

    def within(value: Array, scale: Array) -> Quantity:
        value = np.where(abs(value) < 1e-30 * scale, 0.0, value)  # Below the certified digits.
        band = around(value, STANDARD_ERRORS * scale)
        return Quantity(value, band, band, scale)

    return {
        "coefficients": within(beta, errors),
        "covariance": within(sigma, np.outer(errors, errors)),
    }


@lru_cache(maxsize=4)
def is_well_posed(case: Case, precision: Precision) -> bool:
    """In its form, and far from separation, where a sound optimizer may stop early."""
    counts = case["counts"]
    in_form = {"rows": counts.sum(axis=1) == 1, "weights": (counts > 0).sum(axis=1) == 1}
    if not (counts.any(axis=1) & in_form.get(case["form"], True)).all():
        return False
    if case.invalid:
        return True
    if not counts.any(axis=0).all():
        return False  # Libraries drop a category that is never seen.
    try:
        model, blocks, counts = _grouped(case)
        fitted = numeric.fit(model, blocks, counts)
        # A row that the fit predicts with certainty has no bearing on it.
        telling = (fitted.probabilities(blocks).values * (counts == 0)).sum(axis=1) > _CERTAIN
        telling |= (counts > 0).sum(axis=1) > 1
        blocks = [block[telling] for block in blocks]
        pairs = fitted.all_pairs(blocks).values()
    except ModelError:
        return False
    conditions = (np.linalg.cond(z / np.linalg.norm(z, axis=0)) for z in map(floats, blocks))
    limit = 40 if precision.arithmetic == "float32" else _MAX_CONDITION
    return max(conditions) < limit and all(
        abs(pair.estimate).max() < _MAX_LOGIT and pair.variance.max() < _MAX_LOGIT_VARIANCE
        for pair in pairs
    )


def in_form(args: Args, form: str) -> Args:
    """The same data as single observations, as weighted ones, or as they are."""
    counts = args["counts"]
    if form == "counts":
        return args | {"form": form}
    rows, categories = np.nonzero(counts)
    weights = counts[rows, categories]
    if form == "rows":
        rows, categories, weights = np.repeat(rows, weights), np.repeat(categories, weights), 1
    table = np.zeros((len(rows), counts.shape[1]), int)
    table[np.arange(len(rows)), categories] = weights
    return args | {
        "blocks": [block[rows] for block in args["blocks"]],
        "counts": table,
        "form": form,
    }


def variants(case: Case) -> Iterator[Case]:
    """A case with no form of its own is offered in each, until the candidate takes one."""
    if case["form"] is not None:
        yield case
        return
    yield from (replace(case, args=in_form(case.args, form)) for form in FORMS)


FIT = Operation(
    "fit",
    {"coefficients": ("coefficient",), "covariance": ("coefficient", "coefficient")},
    expect,
    optional=("covariance",),
    is_fair=is_well_posed,
    variants=variants,
)


def _problem(
    sampler: Sampler, groups: int, counts: tuple[int, int], change: Callable[[Array], Any] = len
) -> Args:
    """`change` alters each block in place."""

    def block(width: int) -> Array:
        z = sampler.entries(groups, width)
        if groups == width:
            z = np.eye(width) if sampler.chance(0.5) else sampler.nonsingular(width) / 2
        if sampler.chance(0.85):
            z[:, 0] = sampler.in_rotation("constant", [1, 1, 1, 1, 2, 1, 1, -0.5])
        change(z)
        return (z[:, ::-1] if intercept_last else z) + 0.0

    intercept_last = sampler.in_rotation("intercept last", [False, False, False, True, False])
    table = sampler.integers(*counts, groups, len(sampler.shape.categories)).astype(int)
    table[~table.any(axis=1), 0] = 1
    blocks = sampler.per_logit(block)
    return sampler.response() | {"blocks": blocks, "counts": table, "form": None}


def _sizes(sampler: Sampler, least: int = 1) -> int:
    """Cut the shape down to what any library fits quickly, and give its largest width."""
    shape = sampler.shape
    logits = min(len(shape.widths), 11)
    widths = tuple(max(least, min(width, 12 // logits, 4)) for width in shape.widths[:logits])
    others = [name for name in shape.categories if name != shape.baseline][:logits]
    categories = tuple(name for name in shape.categories if name in (*others, shape.baseline))
    sampler.shape = replace(shape, widths=widths, categories=categories)
    return max(widths)


def draw(sampler: Sampler, form: str | None = None) -> Args:
    width = _sizes(sampler)
    if form in (None, "rows") and sampler.chance(0.3) and len(sampler.shape.widths) < 5:
        return _single_observations(sampler) | {"form": form}
    if form == "counts" and sampler.in_rotation("partly saturated", [False, False, False, True]):
        return in_form(_partly_saturated(sampler), form)
    high = sampler.choice([3, 4, 9, 200] if form in ("weights", "counts") else [3, 4])
    args = _problem(sampler, width + sampler.random.randint(1, 4), (1, high))
    args |= _coincidence(sampler, args)
    return in_form(args, form) if form else args


def _partly_saturated(sampler: Sampler) -> Args:
    """The first logit has a coefficient for each row. Where they may, the others have fewer."""
    shape, shared = sampler.shape, sampler.conventions.blocks == "shared"
    widths = (2, *(2 if shared else 1 for _ in shape.widths[1:]))
    sampler.shape = replace(shape, widths=widths, shared=shared)
    return _problem(sampler, 2, (1, 9))


def _coincidence(sampler: Sampler, args: Args) -> Args:
    """What a designed experiment has, and a random table seldom does."""
    counts = args["counts"].copy()
    match sampler.in_rotation("coincidence", ["none", "replicate", "none", "balanced", "none"]):
        case "replicate":
            rows = [*range(len(counts)), sampler.random.randrange(len(counts))]
            return {"blocks": [block[rows] for block in args["blocks"]], "counts": counts[rows]}
        case "balanced":
            totals = counts.sum(axis=0)
            counts[-1] += totals.max() - totals
    return {"counts": counts}


def draw_table(sampler: Sampler) -> Args:
    args = _problem(sampler, _sizes(sampler) + 2, (2, 3))
    return in_form(args, "rows" if len(args["blocks"]) == 2 else "counts")


def draw_many(sampler: Sampler) -> Args:
    """Over a thousand observations, sorted by their predictors, with hundreds in a cell.

    Or half as many, with a category that has under 1% of them.
    """
    sampler.at_most(1)
    sampler.shape = replace(sampler.shape, widths=(2, 2), categories=("A", "B", "C"), baseline="B")
    args = _problem(sampler, 3, (40, 130))
    if sampler.in_rotation("rare category", [False, True]):
        args["counts"] = np.column_stack([args["counts"][:, :2].clip(60, 90), [1, 1, 1]])
    else:
        args["counts"][-1, 0] += 260
    return args


def _single_observations(sampler: Sampler) -> Args:
    """Every row differs, and the rows are in no order."""
    n = 10 * sum(sampler.shape.widths) + min(sampler.shape.n, 300) + 10
    args = _problem(sampler, n, (1, 1))
    size = len(args["categories"])
    return args | {"counts": np.eye(size, dtype=int)[sampler.integers(0, size - 1, n).astype(int)]}


def draw_saturated(sampler: Sampler) -> Args:
    sampler.share()
    if not sampler.in_rotation("tied", [False, False, True]):
        return _problem(sampler, _sizes(sampler), (1, 7))
    # Intercepts alone, and equal: an optimizer's path then keeps to one line.
    sampler.shape = replace(sampler.shape, widths=(1,) * len(sampler.shape.widths))
    args = _problem(sampler, _sizes(sampler), (1, 1))
    rare = np.array(args["categories"]) == args["baseline"]
    return args | {"counts": np.where(rare, 1, sampler.random.randint(4, 7))[None]}


def draw_zero_cells(sampler: Sampler) -> Args:
    args = _problem(sampler, _sizes(sampler) + 4, (0, 2))
    args["counts"][-1, -1] = 0
    return args


def draw_scaled(sampler: Sampler, units: list[float]) -> Args:
    unit, shift = sampler.in_rotation("unit", units), sampler.choice([0, 4])

    def rescale(block: Array) -> None:
        block[:, -1] = (block[:, -1] + shift) * unit

    return _problem(sampler, _sizes(sampler, least=2) + 3, (1, 4), rescale)


def draw_collinear(sampler: Sampler) -> Args:
    closeness = sampler.by_precision(sampler.in_rotation("closeness", [16, 64, 256]), 8)

    def blend(block: Array) -> None:
        block[:, -1] = block[:, -2] + block[:, -1] / closeness

    return _problem(sampler, _sizes(sampler, least=2) + 3, (1, 4), blend)


def draw_far_point(sampler: Sampler) -> Args:
    """One more observation, so far out that the fit all but rules out the other categories."""
    sampler.shape = replace(sampler.shape, widths=(2, 2), categories=("A", "B", "C"), baseline="B")
    x = np.array([[1.0, -1], [1, 0], [1, 1], [1, sampler.choice([24, 32])]])
    counts = np.array([[1, 3, 5], [3, 3, 3], [6, 2, 1], [1, 0, 0]])
    counts[1] += sampler.integers(0, 2, 3).astype(int)
    counts = counts[:, sampler.shuffled(range(3))]
    return sampler.response() | {"blocks": [x, x], "counts": counts, "form": None}


def draw_to_spoil(sampler: Sampler) -> Args:
    sampler.at_most(4)
    args = _problem(sampler, _sizes(sampler) + 2, (1, 2))
    for block in args["blocks"]:
        block[:, np.ptp(block, axis=0).argmin()] = block[:, 0]
        block[:, 0] = 1
    return in_form(args, sampler.in_rotation("form", ["rows", "rows", "counts", "rows", "weights"]))


def _with_column(args: Args, column: Callable[[Array], Array]) -> Args:
    return {"blocks": [np.column_stack([block, column(block)]) for block in args["blocks"]]}


def _telltale(args: Args) -> Args | None:
    """An indicator of the rows in which only the last category is seen."""
    counts = args["counts"].copy()
    if args["form"] == "counts":
        counts[0, :-1] = 0
    alone = (counts[:, :-1].sum(axis=1) == 0).astype(int)
    return _with_column(args, lambda block: block[:, 0] * alone) | {"counts": counts}


NO_ESTIMATE = [Spoiler("the last column separates the last category from the others", _telltale)]
DEFICIENT = [
    Spoiler("a column repeats the first", partial(_with_column, column=lambda z: z[:, 0])),
    Spoiler("a column is all zeros", partial(_with_column, column=lambda z: z[:, 0] * 0)),
]
MISMATCHED = [
    Spoiler("`counts` has a row too few", lambda args: {"counts": args["counts"][:-1]}),
    Spoiler(
        "`counts` has a row too many",
        lambda args: {"counts": np.vstack([args["counts"], args["counts"][:1]])},
    ),
    *UNEQUAL_ROWS[:2],
]
_TIERS: dict[str, Draw] = {
    "saturated": draw_saturated,
    "zero-cells": draw_zero_cells,
    "large-units": partial(draw_scaled, units=[10_000, 30_000, 1000]),
    "small-units": partial(draw_scaled, units=[2.0**-12, 2.0**-8]),
    "collinear": draw_collinear,
}
_PARTS = {"coefficients": ["coefficients"], "covariance": ["covariance"]}

CHECKS = [
    Worked(FIT),
    Sampled(FIT, _PARTS, draw, share=0.3, tiers=("dyadic", "full")),
    *(Sampled(FIT, form, partial(draw, form=form), 0.1, ("dyadic", "full")) for form in FORMS),
    *(Sampled(FIT, name, tier, 0.1, ("dyadic",)) for name, tier in _TIERS.items()),
    Sampled(FIT, "many-rows", draw_many, 0.03, ("dyadic",)),
    Sampled(FIT, "far-point", draw_far_point, 0.05, ("dyadic",)),
    Sequel(FIT, draw_table, 0.15),
    Refusal(FIT, "mismatch", draw_to_spoil, MISMATCHED),
    Refusal(FIT, "unknown-category", draw_to_spoil, unknown("categories", "baseline")[:2]),
    Refusal(FIT, "separation", draw_to_spoil, NO_ESTIMATE),
    Refusal(FIT, "rank", draw_to_spoil, DEFICIENT),
]
