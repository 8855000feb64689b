"""`probabilities`: the softmax of the linear predictors."""

from collections.abc import Iterator

import numpy as np

from logitcheck_reference.certified import balls
from logitcheck_reference.structure.design import linear_predictors
from logitcheck_reference.structure.layout import spans

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Answer, Identity, Lookalikes, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.identity import Sides
from ..checks.spoilers import UNEQUAL_ROWS, miscounted, resized, unknown
from ..judging.bounds import predictor_scale, probability_error
from ..judging.claims import Claim
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, bounded, floats
from .invariance import invariances


def expect(case: Case, precision: Precision) -> Expected:
    true = floats(
        balls.probabilities(case.response, case.exact["blocks"], case.exact["coefficients"])
    )
    blocks, beta = case.floats["blocks"], case.floats["coefficients"]
    bound = true * probability_error(case.response, blocks, beta, precision) + precision.tiny
    quantity = bounded(true, bound, predictor_scale(blocks, beta), precision, rational=False)
    quantity.vacuous = not quantity.radius.max() < 0.25
    return {WHOLE: quantity}


PROBABILITIES = Operation("probabilities", {WHOLE: ("observation", "category")}, expect)


def draw(sampler: Sampler) -> Args:
    blocks = sampler.blocks()
    return sampler.response() | {"blocks": blocks, "coefficients": sampler.coefficients(blocks)}


def draw_lookalikes(sampler: Sampler) -> Args:
    sampler.confuse()
    return draw(sampler)


def draw_extreme(sampler: Sampler) -> Args:
    """Logits where exp overflows, underflows or only its sum does, in all rows or in some."""
    sampler.at_most(12)
    reach = sampler.extreme_logit()
    if sampler.in_rotation("binary", [True, False, False, True, False]):
        sampler.two_categories()
    blocks = sampler.blocks()
    for block in blocks:
        block[:, 0] = 1
    beta = sampler.coefficients(blocks)
    intercepts = [span.start for span in spans(sampler.shape.widths)]
    eta = linear_predictors(blocks, beta)
    match sampler.in_rotation(
        "style", ["all", "some", "level", "stretched", "brink", "stretched", "all"]
    ):
        case "all":
            beta[intercepts] += reach
        case "some":
            beta[intercepts] += reach * sampler.integers(-1, 1, len(intercepts))
        case "level" | "brink" as style:
            # On the brink, each exponential is finite and their sum is not.
            reach = sampler.by_precision(709.5, 88.5) if style == "brink" else reach
            beta[:] = 0
            beta[intercepts] = reach - sampler.integers(0, 1, len(intercepts)) / 4
        case _:
            beta *= round(reach / max(np.abs(eta).max(), 1))
    return sampler.response() | {"blocks": blocks, "coefficients": beta + 0.0}


def sums_to_one(answer: Answer) -> Iterator[Sides]:
    """An error in η cancels from the sum, so the normwise scale is not allowed for."""
    exchange = answer.exchange
    should = exchange.expected[WHOLE].should
    radius = (should.high - should.low).sum(axis=1) + exchange.precision.slack
    yield Claim(answer.whole.value.sum(axis=1), radius), Claim.known(np.ones(len(radius)))


def total(sampler: Sampler) -> Relation:
    return Relation(
        [(PROBABILITIES, sampler.in_rotation("draw", [draw, draw_extreme])(sampler))], sums_to_one
    )


CHECKS = [
    Worked(PROBABILITIES),
    Sampled(PROBABILITIES, "value", draw),
    Sampled(PROBABILITIES, "extreme", draw_extreme, tiers=("dyadic", "full")),
    Lookalikes(PROBABILITIES, draw_lookalikes),
    Sequel(PROBABILITIES, draw),
    Identity(PROBABILITIES, "sum-to-one", total),
    *invariances(PROBABILITIES, draw),
    Refusal(
        PROBABILITIES,
        "mismatch",
        draw,
        [*resized("coefficients"), *UNEQUAL_ROWS, *miscounted("blocks")],
    ),
    Refusal(PROBABILITIES, "unknown-category", draw, unknown("categories", "baseline")),
]
