"""`information`: the Fisher information of the coefficients."""

import numpy as np

from logitcheck_reference.certified import balls
from logitcheck_reference.structure.layout import spans

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.spoilers import UNEQUAL_ROWS, resized
from ..judging.bounds import probability_error, row_norms
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, bounded, floats
from . import probabilities

_MAX_PRODUCTS = 20_000


def expect(case: Case, precision: Precision) -> Expected:
    response, totals = case.response, case["totals"]
    table = balls.probabilities(response, case.exact["blocks"], case.exact["coefficients"])
    true = balls.information(response, case.exact["blocks"], table, totals)

    # Each term is at most m |z_j| |z_k| p_j (δ_jk + p_k), with the error of two probabilities.
    blocks, n = case.floats["blocks"], len(totals)
    error = probability_error(response, blocks, case.floats["coefficients"], precision).max(axis=1)
    weight = totals * ((1 + error) ** 2 * (1 + precision.gamma(2 * n + 8)) - 1 + 2.0**-51)
    p = floats(table)[:, response.logit_positions] + precision.tiny / precision.roundoff
    scaled = [np.abs(block) * p[:, [j]] for j, block in enumerate(blocks)]
    bound = (np.hstack(scaled).T * weight) @ np.hstack(scaled) + 4 * n * precision.tiny
    for block, part, span in zip(blocks, scaled, spans([z.shape[1] for z in blocks]), strict=True):
        bound[span, span] += (np.abs(block).T * weight) @ part
    scale = float(totals @ row_norms(blocks)[:, 0] ** 2)
    return {WHOLE: bounded(true, bound, scale, precision, rational=False)}


INFORMATION = Operation("information", {WHOLE: ("coefficient", "coefficient")}, expect)


def _with_totals(sampler: Sampler, args: Args) -> Args:
    low, high = sampler.choice(
        [(1, 1), (5, 5), (0, 3), (1, 9), (1, 9), (2, 30), (0, 1000), (1, 10**6)]
    )
    return args | {"totals": sampler.integers(low, high, sampler.shape.n).astype(int)}


def draw(sampler: Sampler) -> Args:
    sampler.at_most(_MAX_PRODUCTS // sum(sampler.shape.widths) ** 2)
    return _with_totals(sampler, probabilities.draw(sampler))


def draw_extreme(sampler: Sampler) -> Args:
    return _with_totals(sampler, probabilities.draw_extreme(sampler))


def additivity(sampler: Sampler) -> Relation:
    args = draw(sampler)
    some = np.floor(args["totals"] * sampler.stream.random_sample(sampler.shape.n)).astype(int)
    parts = [args | {"totals": some}, args | {"totals": args["totals"] - some}, args]
    return Relation(
        [(INFORMATION, part) for part in parts],
        lambda first, second, both: [(first.whole + second.whole, both.whole)],
    )


CHECKS = [
    Worked(INFORMATION),
    Sampled(INFORMATION, "value", draw),
    Sampled(INFORMATION, "extreme", draw_extreme, share=0.3, tiers=("dyadic", "full")),
    Sequel(INFORMATION, draw),
    Identity(INFORMATION, "additivity", additivity),
    Refusal(
        INFORMATION, "mismatch", draw, [*resized("coefficients"), *resized("totals"), *UNEQUAL_ROWS]
    ),
]
