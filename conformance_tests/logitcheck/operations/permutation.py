"""`permutation`: the matrix P between the two row orders."""

from logitcheck_reference.structure.design import permutation

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Relation, Sampled, Worked
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, copied
from . import design

_MAX_ORDER = 272
_SMALL_SIZES = [(n, logits) for n in range(1, 25) for logits in range(1, 25) if n * logits <= 24]
_SMALL_SIZES += [(n, 2) for n in range(13, 51)]


def expect(case: Case, precision: Precision) -> Expected:
    return {WHOLE: copied(permutation(case["n"], case["logits"]))}


PERMUTATION = Operation(
    "permutation", {WHOLE: ("observation-major row", "logit-major row")}, expect
)


def draw(sampler: Sampler, order: int) -> Args:
    logits = len(sampler.shape.widths)
    sampler.at_most(order // logits)
    return {"n": sampler.shape.n, "logits": logits}


def draw_every_size(sampler: Sampler) -> Args:
    """With only two arguments, the small cases can all be asked."""
    if sampler.mood == "plain":
        # One P passes 256 rows. More of that size would take longer than all the rest.
        return draw(sampler, _MAX_ORDER if len(sampler.shape.widths) == 16 else 72)
    n, logits = sampler.in_rotation("size", _SMALL_SIZES)
    return {"n": n, "logits": logits}


def transpose(sampler: Sampler) -> Relation:
    args = draw(sampler, 48)
    swapped = {"n": args["logits"], "logits": args["n"]}
    return Relation(
        [(PERMUTATION, args), (PERMUTATION, swapped)],
        lambda forth, back: [(forth.whole.T, back.whole)],
    )


def reorders_design(sampler: Sampler) -> Relation:
    size, args = draw(sampler, 40), design.draw(sampler, "logit")
    return Relation(
        [
            (PERMUTATION, size),
            (design.DESIGN, args),
            (design.DESIGN, args | {"rows": "observation"}),
        ],
        lambda p, by_logit, by_observation: [(p.whole @ by_logit.whole, by_observation.whole)],
    )


CHECKS = [
    Worked(PERMUTATION),
    Sampled(PERMUTATION, "value", draw_every_size, tiers=("full",)),
    Identity(PERMUTATION, "transpose", transpose),
    Identity(PERMUTATION, "reorders-design", reorders_design, needs=[design.DESIGN]),
]
