"""`coding`: the design rows of a factor."""

from dataclasses import replace
from functools import lru_cache, partial

import numpy as np
from flint import arb, ctx

from logitcheck_reference.certified.balls import BITS
from logitcheck_reference.certified.rationals import rationals
from logitcheck_reference.structure import Array

from ..cases.axes import factor
from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..cases.shapes import SCHEMES
from ..checks import Lookalikes, Refusal, Sampled, Sequel, Worked
from ..checks.spoilers import unknown
from ..judging.operation import Operation
from ..judging.precision import ELEMENTARY, Precision
from ..judging.quantity import WHOLE, Expected, bounded

# The usual route to polynomial contrasts is ill-conditioned, so fewer digits are asked of it.
_POLYNOMIAL_SLACK = 1e-8


def coded(args: Args) -> Array:
    """The exact design rows: rationals, or balls for polynomial coding."""
    codes = factor(args).codes(args["values"])
    reference = None if args["reference"] is None else factor(args).codes([args["reference"]])[0]
    return _table(len(args["levels"]), args["scheme"], reference)[codes]


@lru_cache(maxsize=1024)
def _table(size: int, scheme: str, reference: int | None) -> Array:
    table = factor({"levels": range(size), "scheme": scheme, "reference": reference}).table()
    with ctx.workprec(BITS):
        divisors = [1 if square == 1 else arb(square).sqrt() for square in table.squared_divisors]
        return np.array(rationals(table.entries) / np.array(divisors, object))


def expect(case: Case, precision: Precision) -> Expected:
    rows = coded(case.args)
    if case["scheme"] == "polynomial":
        bound = precision.gamma(len(case["levels"]) ** 2 + ELEMENTARY)
        scale = max(1, _POLYNOMIAL_SLACK / precision.slack)
        return {WHOLE: replace(bounded(rows, bound, scale, precision, rational=False), scale=1.0)}
    bound = precision.gamma(2) if case["scheme"] == "difference" else 0.0
    return {WHOLE: bounded(rows, bound, 1.0, precision, rational=True)}


CODING = Operation("coding", {WHOLE: ("value", "coded column")}, expect)


def draw(sampler: Sampler, scheme: str | None = None) -> Args:
    shape = sampler.shape
    levels, scheme = list(shape.levels), scheme or shape.scheme
    if sampler.mood == "usual" and sampler.chance(0.15):
        # Doses, say: labels that could pass for scores, and are unevenly spaced.
        unit = sampler.in_rotation("doses", [1, 0.5])
        levels = [f"{k * (k + 1) // 2 * unit:g}" for k in range(len(levels))]
    reference = levels[shape.levels.index(shape.reference)]
    match sampler.style("shuffled", 2, ["each once", "some", "some", "others"]):
        case "each once":
            values = levels
        case "shuffled":
            values = sampler.shuffled(levels + sampler.random.choices(levels, k=shape.n))
        case "others":
            others = [level for level in levels if level != reference]
            values = sampler.random.choices(others, k=shape.n)
        case _:
            values = sampler.random.choices(levels, k=shape.n)
    named = reference if scheme in ("treatment", "sum") else None
    return {"levels": levels, "values": values, "scheme": scheme, "reference": named}


def draw_lookalikes(sampler: Sampler) -> Args:
    sampler.confuse()
    return draw(sampler, sampler.choice(["treatment", "sum"]))


CHECKS = [
    Worked(CODING),
    *(Sampled(CODING, scheme, partial(draw, scheme=scheme), share=0.7) for scheme in SCHEMES),
    Lookalikes(CODING, draw_lookalikes),
    Sequel(CODING, draw),
    Refusal(CODING, "unknown-level", draw, unknown("levels", "values")),
    Refusal(
        CODING,
        "unknown-reference",
        lambda sampler: draw(sampler, sampler.choice(["treatment", "sum"])),
        unknown("levels", "reference"),
    ),
]
