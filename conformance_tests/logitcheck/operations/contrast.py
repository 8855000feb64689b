"""`contrast`: the vector c_ab of a pair of categories."""

from functools import partial

from logitcheck_reference.structure.contrasts import pair_contrast

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Lookalikes, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.check import Draw
from ..checks.spoilers import miscounted, unknown
from ..judging.bounds import norm
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, bounded

UNKNOWN_CATEGORY = [
    spoiler
    for names in (["a"], ["b"], ["baseline"], ["a", "b"])
    for spoiler in unknown("categories", *names)
]


def expect(case: Case, precision: Precision) -> Expected:
    contrast = pair_contrast(case.response, case["point"], case["a"], case["b"])
    scale = max(map(norm, case.floats["point"]))
    return {WHOLE: bounded(contrast, 0.0, scale, precision, rational=True)}


CONTRAST = Operation("contrast", {WHOLE: ("coefficient",)}, expect)


def draw(sampler: Sampler) -> Args:
    return sampler.response() | {"point": sampler.points(1)[0]} | sampler.pair()


def with_lookalikes(draw: Draw, sampler: Sampler) -> Args:
    _, a, b = sampler.confuse()
    return draw(sampler) | {"a": a, "b": b}


def swapped(args: Args) -> Args:
    return args | {"a": args["b"], "b": args["a"]}


def by_way_of_another(sampler: Sampler, args: Args) -> list[Args]:
    """The pairs (a, m), (m, b) and (a, b)."""
    middle = sampler.choice(args["categories"])
    return [args | {"b": middle}, args | {"a": middle}, args]


def antisymmetry(sampler: Sampler) -> Relation:
    args = draw(sampler)
    return Relation(
        [(CONTRAST, args), (CONTRAST, swapped(args))], lambda ab, ba: [(ab.whole, -ba.whole)]
    )


def cycle(sampler: Sampler) -> Relation:
    return Relation(
        [(CONTRAST, args) for args in by_way_of_another(sampler, draw(sampler))],
        lambda am, mb, ab: [(am.whole + mb.whole, ab.whole)],
    )


CHECKS = [
    Worked(CONTRAST),
    Sampled(CONTRAST, "value", draw),
    Lookalikes(CONTRAST, partial(with_lookalikes, draw)),
    Sequel(CONTRAST, draw),
    Identity(CONTRAST, "antisymmetry", antisymmetry),
    Identity(CONTRAST, "cycle", cycle),
    Refusal(CONTRAST, "mismatch", draw, miscounted("point")),
    Refusal(CONTRAST, "unknown-category", draw, UNKNOWN_CATEGORY),
]
