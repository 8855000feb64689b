"""`constrained_design`: the design when logits share coefficients."""

from itertools import accumulate

from logitcheck_reference.structure.design import constrain

from ..cases.case import Args, Case, Spoiler
from ..cases.labels import FAMILIES, MAX_LABELS
from ..cases.sampler import Sampler
from ..cases.shapes import labels
from ..checks import Identity, Lookalikes, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.identity import same_fields
from ..checks.spoilers import UNEQUAL_ROWS, wrongly_split
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, copied
from . import design


def expect(case: Case, precision: Precision) -> Expected:
    return {WHOLE: copied(constrain(case["blocks"], case["parameters"], case["rows"]))}


def sums_are_exact(case: Case, precision: Precision) -> bool:
    """A name twice in one block adds two columns. That is asked only where nothing rounds."""
    if case.invalid or precision.exact:
        return True
    blocks = zip(case["blocks"], case["parameters"], strict=True)
    added = [block for block, names in blocks if len(set(names)) < len(names)]
    return all(((block * 256) % 1 == 0).all() and abs(block).max() < 256 for block in added)


CONSTRAINED_DESIGN = Operation(
    "constrained_design", {WHOLE: ("stacked row", "parameter")}, expect, is_fair=sums_are_exact
)


def separate_names(sampler: Sampler) -> list[list[str]]:
    widths = sampler.shape.widths
    family = labels(MAX_LABELS, sampler.choice(list(FAMILIES)), 0, sampler.choice([0, 1, 3, 4]))
    names = [*family, *(f"b{k}" for k in range(sum(widths)))]
    return [names[end - width : end] for width, end in zip(widths, accumulate(widths), strict=True)]


def draw(sampler: Sampler) -> Args:
    args, names = design.draw(sampler), separate_names(sampler)
    style = sampler.choice(["none", "all", "slopes", "one column", "any", "any", "any"])
    column = sampler.random.randrange(len(names[0]))
    for logit, own in enumerate(names[1:], start=1):
        for k in range(len(own)):
            tied = {"all": True, "slopes": k > 0, "one column": k == column}.get(style)
            if tied and k < len(names[0]):
                own[k] = names[0][k]
            elif style == "any" and sampler.chance(0.4):
                earlier = sampler.choice(sampler.choice(names[:logit]))
                own[k] = own[k] if earlier in own else earlier
    if sampler.tier in ("dyadic", "patterned") and sampler.special(0.6):
        logit = max(range(len(names)), key=lambda j: len(names[j]))
        block, twin = args["blocks"][logit], sampler.random.randrange(max(len(names[logit]) - 1, 1))
        match sampler.in_rotation("twins", ["cancel", "any", "indicators"]):
            case "cancel":
                names[logit][twin] = "cancels"
                block[:, -1] = 0.0 - block[:, twin]
            case "indicators":
                args["blocks"] = [(each >= 0) * 1.0 for each in args["blocks"]]
        names[logit][-1] = names[logit][twin]
    return args | {"parameters": names}


def draw_lookalikes(sampler: Sampler) -> Args:
    first, second, third = sampler.confuse()
    return design.draw(sampler) | {"parameters": [[first, second], [third, second]]}


def unconstrained(sampler: Sampler) -> Relation:
    args = design.draw(sampler)
    named = args | {"parameters": separate_names(sampler)}
    return Relation([(CONSTRAINED_DESIGN, named), (design.DESIGN, args)], same_fields)


def _last_names(args: Args, names: list[str]) -> Args | None:
    return {"parameters": [*args["parameters"][:-1], names]} if names else None


MISNAMED = [
    wrongly_split("parameters"),
    Spoiler(
        "the last block has a parameter name too many",
        lambda args: _last_names(args, [*args["parameters"][-1], "one more"]),
    ),
    Spoiler(
        "the last block has a parameter name too few",
        lambda args: _last_names(args, args["parameters"][-1][:-1]),
    ),
    Spoiler(
        "`parameters` has more lists than there are blocks",
        lambda args: {"parameters": [*args["parameters"], ["one more"]]},
    ),
    Spoiler(
        "`parameters` has fewer lists than there are blocks",
        lambda args: {"parameters": args["parameters"][:-1]} if args["parameters"][1:] else None,
    ),
]

CHECKS = [
    Worked(CONSTRAINED_DESIGN),
    Sampled(CONSTRAINED_DESIGN, "value", draw),
    Lookalikes(CONSTRAINED_DESIGN, draw_lookalikes),
    Sequel(CONSTRAINED_DESIGN, draw),
    Identity(CONSTRAINED_DESIGN, "unconstrained", unconstrained, needs=[design.DESIGN]),
    Refusal(CONSTRAINED_DESIGN, "mismatch", draw, [*MISNAMED, *UNEQUAL_ROWS]),
]
