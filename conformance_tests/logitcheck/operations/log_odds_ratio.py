"""`log_odds_ratio`: inference on the change in a pair's log odds between two points."""

import numpy as np

from logitcheck_reference.certified.rationals import rationals
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.contrasts import point_difference

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation
from ..checks.check import Spoiler
from ..checks.spoilers import grown, miscounted
from ..judging.precision import Precision
from ..judging.quantity import Expected
from . import log_odds
from .contrast import UNKNOWN_CATEGORY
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
    match sampler.random.randrange(16):
        case 0:
            versus = point
        case 1 | 2 | 3:
            # The usual question: only one predictor moves.
            versus = [np.append(z[:-1], z0[-1]) for z, z0 in zip(point, versus, strict=True)]
        case 4:
            versus = [z * 0 + 0.0 for z in point]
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
    Spoiler(
        "the vectors of `versus` are longer than those of `point`",
        lambda args: {"versus": list(map(grown, args["versus"]))},
    ),
    Spoiler(
        "`versus` has more design vectors than `point`",
        lambda args: {"versus": [*args["versus"], args["versus"][-1]]},
    ),
]

CHECKS = [
    *inference_checks(LOG_ODDS_RATIO, draw, contrast_of, [*miscounted("point"), *OTHER_VERSUS]),
    Refusal(LOG_ODDS_RATIO, "unknown-category", draw, UNKNOWN_CATEGORY),
    Identity(LOG_ODDS_RATIO, "antisymmetry", antisymmetry),
    Identity(LOG_ODDS_RATIO, "difference", difference, needs=[log_odds.LOG_ODDS]),
    *invariances(LOG_ODDS_RATIO, draw),
]
