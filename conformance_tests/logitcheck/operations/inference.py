"""The checks that `wald`, `log_odds` and `log_odds_ratio` have in common."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial

import numpy as np

from logitcheck_reference.inference import FIELDS
from logitcheck_reference.structure import Array

from ..cases.case import Args, Case, Spoiler
from ..cases.sampler import Sampler
from ..checks import Answer, Check, Refusal, Sampled, Sequel, Worked
from ..checks.identity import Sides
from ..checks.spoilers import resized
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import Expected

PARTS = {
    "estimate": ["estimate"],
    "variance": ["variance"],
    "se": ["se"],
    "interval": ["lower", "upper"],
    "exp-estimate": ["exp_estimate"],
    "exp-interval": ["exp_lower", "exp_upper"],
}


def inference_operation(name: str, expect: Callable[[Case, Precision], Expected]) -> Operation:
    return Operation(name, dict.fromkeys(FIELDS, ()), expect, optional=FIELDS)


def draw_fit(sampler: Sampler, points: Sequence[Sequence[Array]], singular: bool) -> Args:
    """Coefficients, a covariance and a level to go with some points."""
    blocks = [np.array(vectors) for vectors in zip(*points, strict=True)]
    return sampler.estimates(blocks, singular) | {"level": sampler.level()}


def inference_checks(
    operation: Operation,
    draw: Callable[..., Args],
    contrast: Callable[[Args], Array],
    mismatches: Sequence[Spoiler],
) -> list[Check]:
    """`draw` takes a sampler and, optionally, `singular`."""
    lengths = [*resized("coefficients"), *resized("covariance"), *mismatches]
    return [
        Worked(operation),
        Sampled(operation, PARTS, draw, share=1.3),
        Sampled(operation, "semidefinite", partial(draw, singular=True), share=0.4),
        Sampled(operation, "extreme", partial(_extreme, draw, contrast), 0.6, ("dyadic", "full")),
        Sequel(operation, draw),
        Refusal(operation, "mismatch", draw, [*lengths, *resized("coefficients", "covariance")]),
        Refusal(operation, "indefinite", draw, INDEFINITE),
        Refusal(operation, "level-range", draw, OUT_OF_RANGE),
    ]


def _extreme(
    draw: Callable[..., Args], contrast: Callable[[Args], Array], sampler: Sampler
) -> Args:
    """An estimate or a standard error so large that its exponential may overflow or vanish."""
    args = draw(sampler)
    if sampler.in_rotation("level", [False] * 10 + [True]):
        # As after a correction for a million tests.
        return args | {"level": sampler.by_precision(1 - 5e-8, 1 - 2.0**-16)}
    reach = sampler.extreme_logit()
    if sampler.chance(0.15):
        return args | {"covariance": args["covariance"] * 4.0 ** int(np.log2(abs(reach)))}
    estimate = float((contrast(args) * args["coefficients"]).sum())
    factor = reach / estimate if abs(estimate) > 0.25 else reach
    return args | {"coefficients": args["coefficients"] * factor + 0.0}


def mirrored(first: Answer, second: Answer) -> Iterator[Sides]:
    """The inference on −c: signs change, endpoints swap, and the spread stays."""
    negated = {"estimate": "estimate", "lower": "upper", "upper": "lower"}
    for name, twin in negated.items():
        if name in first and twin in second:
            yield first[name], -second[twin]
        if f"exp_{name}" in first and f"exp_{twin}" in second:
            product = first[f"exp_{name}"][None] @ second[f"exp_{twin}"][None]
            yield product, product.known(np.array(1.0))
    for name in ("variance", "se"):
        if name in first and name in second:
            yield first[name], second[name]


def added(first: Answer, second: Answer, total: Answer) -> Iterator[Sides]:
    if all("estimate" in answer for answer in (first, second, total)):
        yield first["estimate"] + second["estimate"], total["estimate"]


def _negative_variances(args: Args) -> Args:
    return {"covariance": -args["covariance"]}


def _correlations_above_one(args: Args) -> Args | None:
    sigma = args["covariance"]
    if len(sigma) < 2:
        return None
    spoiled = np.full_like(sigma, 2 * sigma.max() + 1)
    np.fill_diagonal(spoiled, sigma.diagonal())
    return {"covariance": spoiled}


def _level(level: int) -> Spoiler:
    return Spoiler(f"`level` is {level}", lambda args: {"level": args["level"] * 0 + level})


INDEFINITE = [
    Spoiler("the variances in `covariance` are negative", _negative_variances),
    Spoiler("`covariance` implies correlations above 1", _correlations_above_one),
]
OUT_OF_RANGE = [_level(level) for level in (95, 1, 0, -1, 2)]
