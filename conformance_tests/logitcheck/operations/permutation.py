"""`permutation`: the matrix P between the two row orders."""

from logitcheck_reference.structure.design import permutation

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Relation, Sampled, Worked
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, copied
from . import design

_MAX_ORDER = 140


def expect(case: Case, precision: Precision) -> Expected:
    return {WHOLE: copied(permutation(case["n"], case["logits"]))}


PERMUTATION = Operation(
    "permutation", {WHOLE: ("observation-major row", "logit-major row")}, expect
)


def draw(sampler: Sampler) -> Args:
    logits = len(sampler.shape.widths)
    sampler.at_most(_MAX_ORDER // logits)
    return {"n": sampler.shape.n, "logits": logits}


def transpose(sampler: Sampler) -> Relation:
    args = draw(sampler)
    swapped = {"n": args["logits"], "logits": args["n"]}
    return Relation(
        [(PERMUTATION, args), (PERMUTATION, swapped)],
        lambda forth, back: [(forth.whole.T, back.whole)],
    )


def reorders_design(sampler: Sampler) -> Relation:
    sampler.at_most(40 // len(sampler.shape.widths))
    size, args = draw(sampler), design.draw(sampler, "logit")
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
    Sampled(PERMUTATION, "value", draw, share=0.6),
    Identity(PERMUTATION, "transpose", transpose),
    Identity(PERMUTATION, "reorders-design", reorders_design, needs=[design.DESIGN]),
]
