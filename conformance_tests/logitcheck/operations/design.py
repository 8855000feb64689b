"""`design`: the blocks stacked by logit or by observation."""

from functools import partial

import numpy as np

from logitcheck_reference.structure.design import stack
from logitcheck_reference.structure.layout import observation_order

from ..cases.case import Args, Case
from ..cases.sampler import Sampler
from ..checks import Identity, Refusal, Relation, Sampled, Sequel, Worked
from ..checks.spoilers import UNEQUAL_ROWS
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Expected, copied

_MAX_ENTRIES = 9000


def expect(case: Case, precision: Precision) -> Expected:
    return {WHOLE: copied(stack(case["blocks"], case["rows"]))}


DESIGN = Operation("design", {WHOLE: ("stacked row", "coefficient")}, expect)


def draw(sampler: Sampler, rows: str | None = None) -> Args:
    widths = sampler.shape.widths
    sampler.at_most(_MAX_ENTRIES // (len(widths) * sum(widths)))
    blocks = sampler.blocks()
    if sampler.tier == "graded" and sampler.in_rotation("far apart", [True, False]):
        # Copying loses nothing, even where the columns' units are further apart than all digits.
        reach = sampler.by_precision(2.0**32, 2.0**14)
        blocks = [block * np.resize([reach, 1 / reach], block.shape[1]) for block in blocks]
    return {"blocks": blocks, "rows": rows or sampler.rows()}


def row_order(sampler: Sampler) -> Relation:
    args = draw(sampler, "logit")
    order = observation_order(len(args["blocks"][0]), len(args["blocks"]))
    return Relation(
        [(DESIGN, args), (DESIGN, args | {"rows": "observation"})],
        lambda by_logit, by_observation: [(by_logit.whole[order], by_observation.whole)],
    )


CHECKS = [
    Worked(DESIGN),
    Sampled(DESIGN, "by-logit", partial(draw, rows="logit")),
    Sampled(DESIGN, "by-observation", partial(draw, rows="observation")),
    Sequel(DESIGN, draw),
    Identity(DESIGN, "row-order", row_order),
    Refusal(DESIGN, "mismatch", draw, UNEQUAL_ROWS),
]
