"""`rebase`: coefficients and covariance against another baseline."""

from collections.abc import Iterator

from logitcheck_reference.structure.contrasts import selector
from logitcheck_reference.structure.labels import Response

from ..cases.case import Args, Case, Spoiler
from ..cases.sampler import Sampler
from ..checks import Answer, Identity, Lookalikes, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.identity import Sides
from ..checks.spoilers import grown, resized, unknown
from ..judging.claims import Claim
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import Expected
from . import log_odds
from .invariance import rebasing_map
from .linear_maps import FIELDS, draw_estimates, expect_mapped


def expect(case: Case, precision: Precision) -> Expected:
    apply = rebasing_map(case.args, case["new_baseline"])
    return expect_mapped(case, precision, apply, apply)


REBASE = Operation(
    "rebase",
    {"coefficients": ("rebased coefficient",), "covariance": ("rebased coefficient",) * 2},
    expect,
)


def draw(sampler: Sampler) -> Args:
    sampler.share()
    baseline = sampler.shape.baseline
    new_baseline = baseline if sampler.special(0.08) else sampler.other_category(baseline)
    return sampler.response() | {"new_baseline": new_baseline} | draw_estimates(sampler)


def draw_lookalikes(sampler: Sampler) -> Args:
    _, new_baseline, _ = sampler.confuse()
    return draw(sampler) | {"new_baseline": new_baseline}


def gives_pairs(sampler: Sampler) -> Relation:
    """Against the baseline b, the logit of a is the log odds of a against b."""
    sampler.share()
    pair = log_odds.draw(sampler)
    kept = {name: pair[name] for name in ("categories", "baseline", "coefficients", "covariance")}
    return Relation(
        [(REBASE, kept | {"new_baseline": pair["b"]}), (log_odds.LOG_ODDS, pair)], _pair
    )


def _pair(rebased: Answer, odds: Answer) -> Iterator[Sides]:
    case = odds.exchange.case
    z = Claim.known(selector(Response(case["categories"], case["b"]), case["point"], case["a"]))
    if "estimate" in odds:
        yield z @ rebased["coefficients"], odds["estimate"]
    if "variance" in odds:
        yield z @ rebased["covariance"] @ z, odds["variance"]


def _uneven(args: Args) -> Args | None:
    if len(args["categories"]) < 3:
        return None
    return {name: grown(args[name]) for name in ("coefficients", "covariance")}


CHECKS = [
    Worked(REBASE),
    Sampled(REBASE, FIELDS, draw),
    Lookalikes(REBASE, draw_lookalikes),
    Sequel(REBASE, draw),
    Identity(REBASE, "gives-pairs", gives_pairs, needs=[log_odds.LOG_ODDS]),
    Refusal(
        REBASE,
        "mismatch",
        draw,
        [
            Spoiler("the coefficients do not divide evenly among the logits", _uneven),
            *resized("coefficients"),
            *resized("covariance"),
        ],
    ),
    Refusal(
        REBASE,
        "unknown-category",
        draw,
        [
            *unknown("categories", "new_baseline"),
            *unknown("categories", "baseline"),
            *unknown("categories", "baseline", "new_baseline"),
        ],
    ),
]
