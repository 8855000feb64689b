"""`log_odds`: inference on log(p_a/p_b) at one point."""

from collections.abc import Sequence
from functools import partial

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.contrasts import pair_contrast, selector
from logitcheck_reference.structure.labels import Response

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Lookalikes, Refusal, Relation
from ..checks.identity import same_fields
from ..checks.spoilers import miscounted
from ..judging.inference import expect_inference
from ..judging.precision import Precision
from ..judging.quantity import Expected
from .contrast import UNKNOWN_CATEGORY, by_way_of_another, swapped, with_lookalikes
from .inference import added, draw_fit, inference_checks, inference_operation, mirrored
from .invariance import invariances
from .wald import WALD


def contrast_of(args: Args, point: Sequence[Array] | None = None) -> Array:
    response = Response(args["categories"], args["baseline"])
    return pair_contrast(response, point or args["point"], args["a"], args["b"])


def expect_pair(case: Case, precision: Precision, contrast: Array, *points: str) -> Expected:
    """The bounds count both logits at each point, as if none of them cancelled."""
    parts = np.abs(
        [selector(case.response, case.floats[name], case[side]) for name in points for side in "ab"]
    )
    terms = max(1, int(np.count_nonzero(parts)))
    return expect_inference(case, precision, contrast, parts.sum(axis=0), terms)


def expect(case: Case, precision: Precision) -> Expected:
    return expect_pair(case, precision, contrast_of(case.args), "point")


LOG_ODDS = inference_operation("log_odds", expect)


def draw(sampler: Sampler, singular: bool = False) -> Args:
    points = sampler.points(1)
    fit = draw_fit(sampler, points, singular)
    return sampler.response() | {"point": points[0]} | sampler.pair() | fit


def antisymmetry(sampler: Sampler) -> Relation:
    args = draw(sampler)
    return Relation([(LOG_ODDS, args), (LOG_ODDS, swapped(args))], mirrored)


def cycle(sampler: Sampler) -> Relation:
    return Relation([(LOG_ODDS, each) for each in by_way_of_another(sampler, draw(sampler))], added)


def matches_wald(sampler: Sampler) -> Relation:
    args = draw(sampler)
    wald = {name: value for name, value in args.items() if name not in ("point", "a", "b")}
    return Relation([(LOG_ODDS, args), (WALD, wald | {"contrast": contrast_of(args)})], same_fields)


CHECKS = [
    *inference_checks(LOG_ODDS, draw, contrast_of, miscounted("point")),
    Lookalikes(LOG_ODDS, partial(with_lookalikes, draw)),
    Refusal(LOG_ODDS, "unknown-category", draw, UNKNOWN_CATEGORY),
    Identity(LOG_ODDS, "antisymmetry", antisymmetry),
    Identity(LOG_ODDS, "cycle", cycle),
    Identity(LOG_ODDS, "matches-wald", matches_wald, needs=[WALD]),
    *invariances(LOG_ODDS, draw),
]
