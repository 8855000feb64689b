"""`predictors`: the linear predictors η."""

from dataclasses import replace

import numpy as np

from logitcheck_reference.structure.design import linear_predictors
from logitcheck_reference.structure.layout import flatten, observation_order

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.spoilers import UNEQUAL_ROWS, resized
from ..judging.bounds import predictor_bound, predictor_scale
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, bounded
from .design import DESIGN


def expect(case: Case, precision: Precision) -> Expected:
    eta = linear_predictors(case.exact["blocks"], case.exact["coefficients"])
    blocks, beta = case.floats["blocks"], case.floats["coefficients"]
    bound = predictor_bound(blocks, beta, precision)
    scale = np.broadcast_to(predictor_scale(blocks, beta), eta.shape)
    eta, bound, scale = (flatten(table, case["rows"]) for table in (eta, bound, scale))
    return {WHOLE: bounded(eta, bound, scale, precision, rational=True)}


PREDICTORS = Operation("predictors", {WHOLE: ("stacked row",)}, expect)


def draw(sampler: Sampler, rows: str | None = None) -> Args:
    blocks = sampler.blocks()
    coefficients = sampler.coefficients(blocks)
    if sampler.tier != "dyadic" and sampler.chance(0.2):
        coefficients = coefficients * sampler.by_precision(4096, 64)
    return {"blocks": blocks, "coefficients": coefficients, "rows": rows or sampler.rows()}


def draw_tall(sampler: Sampler) -> Args:
    """Past the usual sizes of a chunk, in each row order."""
    rows = sampler.in_rotation("rows", ["logit", "observation"])
    n = sampler.in_rotation("n", [1030, 1030, 300, 300, 512, 512])
    categories = ("A", "B", "C")
    sampler.shape = replace(sampler.shape, n=n, categories=categories, baseline="A", widths=(2, 2))
    return draw(sampler, rows)


def row_order(sampler: Sampler) -> Relation:
    args = draw(sampler)
    order = observation_order(sampler.shape.n, len(args["blocks"]))
    return Relation(
        [(PREDICTORS, args | {"rows": rows}) for rows in ("logit", "observation")],
        lambda by_logit, by_observation: [(by_logit.whole[order], by_observation.whole)],
    )


def design_product(sampler: Sampler) -> Relation:
    args = draw(sampler)
    return Relation(
        [(PREDICTORS, args), (DESIGN, {"blocks": args["blocks"], "rows": args["rows"]})],
        lambda eta, design: [(eta.whole, design.whole @ eta.given("coefficients"))],
    )


CHECKS = [
    Worked(PREDICTORS),
    Sampled(PREDICTORS, "value", draw),
    Sampled(PREDICTORS, "value", draw_tall, share=0.04, tiers=("full",)),
    Sequel(PREDICTORS, draw),
    Identity(PREDICTORS, "row-order", row_order),
    Identity(PREDICTORS, "design-product", design_product, needs=[DESIGN]),
    Refusal(PREDICTORS, "mismatch", draw, [*resized("coefficients"), *UNEQUAL_ROWS]),
]
