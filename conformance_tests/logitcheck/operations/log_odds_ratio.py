"""`log_odds_ratio`: inference on the change in a pair's log odds between two points."""

from functools import partial

import numpy as np

from logitcheck_reference.certified.rationals import rationals
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.contrasts import point_difference

from ..cases.case import Args, Case, Spoiler
from ..cases.sampler import Sampler
from ..checks import Identity, Lookalikes, Refusal, Relation
from ..checks.spoilers import grown, miscounted, wrongly_split
from ..judging.precision import Precision
from ..judging.quantity import Expected
from . import log_odds
from .contrast import UNKNOWN_CATEGORY, with_lookalikes
from .inference import added, draw_fit, inference_checks, inference_operation, mirrored
from .invariance import invariances


def contrast_of(args: Args) -> Array:
    return log_odds.contrast_of(args, point_difference(args["point"], args["versus"]))


def expect(case: Case, precision: Precision) -> Expected:
    exact = {name: list(map(rationals, case[name])) for name in ("point", "versus")}
    return log_odds.expect_pair(case, precision, contrast_of(case.args | exact), "point", "versus")


LOG_ODDS_RATIO = inference_operation("log_odds_ratio", expect)


def draw(sampler: Sampler, singular: bool = False) -> Args:
    point, versus = sampler.points(2)
    if sampler.special(0.06):
        versus = point
    styles = ["one predictor", "one predictor", "one logit", "origin", "unit step", "unit step"]
    match sampler.style("any", 9, styles):
        case "unit step" if sampler.tier in ("dyadic", "patterned"):
            step = sampler.in_rotation("step", [1, -1])
            versus = [np.append(z[:-1], z[-1] + step) for z in point]
        case "one predictor":
            versus = [np.append(z[:-1], z0[-1]) for z, z0 in zip(point, versus, strict=True)]
        case "one logit" if not sampler.shape.shared:
            versus = [point[0], *versus[1:]]
        case "origin":
            versus = [z * 0 + 0.0 for z in point]
        case _ if sampler.tier == "nearly":
            nudge = sampler.nudged(np.zeros(max(map(len, point))))
            versus = [z + nudge[: len(z)] for z in point]
    fit = draw_fit(sampler, [point, versus], singular)
    return sampler.response() | {"point": point, "versus": versus} | sampler.pair() | fit


def antisymmetry(sampler: Sampler) -> Relation:
    args = draw(sampler)
    backwards = args | {"point": args["versus"], "versus": args["point"]}
    return Relation([(LOG_ODDS_RATIO, args), (LOG_ODDS_RATIO, backwards)], mirrored)


def difference(sampler: Sampler) -> Relation:
    args = draw(sampler)
    here = {name: value for name, value in args.items() if name != "versus"}
    there = here | {"point": args["versus"]}
    return Relation(
        [(LOG_ODDS_RATIO, args), (log_odds.LOG_ODDS, there), (log_odds.LOG_ODDS, here)], added
    )


OTHER_VERSUS = [
    wrongly_split("versus"),
    Spoiler(
        "the vectors of `versus` are longer than those of `point`",
        lambda args: {"versus": list(map(grown, args["versus"]))},
    ),
    Spoiler(
        "`versus` has more design vectors than `point`",
        lambda args: {"versus": [*args["versus"], args["versus"][-1]]},
        hidden_by=("blocks",),
    ),
]

CHECKS = [
    *inference_checks(LOG_ODDS_RATIO, draw, contrast_of, [*miscounted("point"), *OTHER_VERSUS]),
    Lookalikes(LOG_ODDS_RATIO, partial(with_lookalikes, draw)),
    Refusal(LOG_ODDS_RATIO, "unknown-category", draw, UNKNOWN_CATEGORY),
    Identity(LOG_ODDS_RATIO, "antisymmetry", antisymmetry),
    Identity(LOG_ODDS_RATIO, "difference", difference, needs=[log_odds.LOG_ODDS]),
    *invariances(LOG_ODDS_RATIO, draw),
]
