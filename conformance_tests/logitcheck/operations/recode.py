"""`recode`: coefficients and covariance in another coding of the predictors."""

from functools import partial

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import stack
from logitcheck_reference.structure.transforms import recoding

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.spoilers import resized
from ..judging.claims import Claim
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import Expected
from .linear_maps import FIELDS, draw_estimates, expect_mapped
from .predictors import PREDICTORS


def expect(case: Case, precision: Precision) -> Expected:
    exact, rounded = (recoding(args["matrices"]) for args in (case.exact, case.floats))
    return expect_mapped(case, precision, exact, rounded)


def is_nonsingular(case: Case, precision: Precision) -> bool:
    return all(np.linalg.cond(matrix) < 1e3 for matrix in case.floats["matrices"])


RECODE = Operation(
    "recode",
    {"coefficients": ("coefficient",), "covariance": ("coefficient", "coefficient")},
    expect,
    is_fair=is_nonsingular,
)


def draw(sampler: Sampler) -> Args:
    return {"matrices": sampler.per_logit(partial(_matrix, sampler))} | draw_estimates(sampler)


def _matrix(sampler: Sampler, width: int) -> Array:
    """Often of a special form, since those get code of their own."""
    matrix, eye = sampler.nonsingular(width), np.eye(width)
    if sampler.tier == "patterned":
        scales = sampler.entries(width)
        return np.array(eye[sampler.shuffled(range(width))] * np.where(scales, scales, -1) + 0.0)
    if sampler.tier != "dyadic":
        matrix += sampler.entries(width, width) / (8 * width)
    match 0 if sampler.special(0.08) else sampler.style(-1, 7, range(1, 5)):
        case 0:
            return sampler.nudged(eye) if sampler.tier == "nearly" else eye
        case 1:
            # One cycle, so that it differs from its transpose.
            order = sampler.shuffled(range(width))
            return np.roll(eye, 1, axis=0)[np.ix_(order, order)]
        case 2:
            return np.diag(np.abs(matrix).max(axis=0))
        case 3:
            return eye + np.triu(sampler.entries(width, width), 1) / 4 + 0.0
        case 4:
            return eye + np.tril(sampler.entries(width, width), -1) / 4 + 0.0
    return matrix


def keeps_predictors(sampler: Sampler) -> Relation:
    """Z_B·γ = Z_A·β."""
    matrices, blocks, rows = (
        sampler.per_logit(sampler.nonsingular),
        sampler.blocks(),
        sampler.rows(),
    )
    args = {"matrices": matrices} | draw_estimates(sampler)
    recoded = [block @ matrix for block, matrix in zip(blocks, matrices, strict=True)]
    design = Claim.known(stack(sampler.case("design", {"blocks": blocks})["blocks"], rows))
    return Relation(
        [
            (RECODE, args),
            (PREDICTORS, {"blocks": recoded, "coefficients": args["coefficients"], "rows": rows}),
        ],
        lambda new, eta: [(design @ new["coefficients"], eta.whole)],
    )


CHECKS = [
    Worked(RECODE),
    Sampled(RECODE, FIELDS, draw),
    Sequel(RECODE, draw),
    Identity(RECODE, "keeps-predictors", keeps_predictors, needs=[PREDICTORS]),
    Refusal(
        RECODE,
        "mismatch",
        draw,
        [*resized("coefficients"), *resized("covariance"), *resized("coefficients", "covariance")],
    ),
]
