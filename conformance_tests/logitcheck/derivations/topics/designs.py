"""The two stacked designs, P, the predictors, and shared coefficients."""

from collections.abc import Iterator

import sympy

from logitcheck_reference import exact

from ..document import Step
from ..givens import Givens
from ..terms import bare, define, equation, name, require_fits, shown, step
from .common import the_blocks, the_coefficients, the_response


def designs(givens: Givens) -> Iterator[Step]:
    model, blocks, setting = givens.model, givens.blocks, givens.setting
    n, logits = blocks[0].values.rows, len(model.logits)
    require_fits(n * logits, sum(model.widths))
    beta = givens.estimates.coefficients
    yield from (the_response(givens), the_blocks(givens), the_coefficients(givens))

    by_logit = exact.design(model, blocks)
    diagonal = name("D_block", sympy.diag(*(block.values for block in blocks)))
    yield step(
        "Stacked by logit, the designs lie along the diagonal. There are {} rows: row (i, j) is "
        "observation i in the logit of j.",
        f"{n} × {logits} = {n * logits}",
        show=[equation(diagonal, shown(by_logit))],
    )
    eta = givens.estimates.predictors(blocks)
    yield step(
        "Multiplying by $β$ gives the linear predictors, one logit after another.",
        show=[
            equation(
                name("η_block", eta),
                diagonal * name("β", beta),
                bare(by_logit) * bare(beta),
                shown(eta),
            )
        ],
    )
    if setting.rows != "logit":
        p, by_observation = exact.permutation(model, n), exact.design(model, blocks, "observation")
        yield step(
            "To keep the rows of each observation together, $P$ moves row $(j−1)n+i$ to row "
            "$(i−1)J+j$, where $J$ is the number of logits.",
            show=[define("P", p)],
        )
        stacked = name("D_obs", by_observation)
        yield step(
            "Only the rows move. The columns, and so $β$, keep their order.",
            show=[equation(stacked, name("P", p) * diagonal, shown(by_observation))],
        )
        reordered = givens.estimates.predictors(blocks, "observation")
        sides = stacked * name("β", beta), name("P", p) * name("η_block", eta), shown(reordered)
        yield step(
            "The same $β$ gives the same predictors, one observation after another.",
            show=[equation(name("η_obs", reordered), *sides)],
        )
    if setting.parameters is not None:
        tie = exact.constraint_matrix(model, setting.parameters)
        words = "Some coefficients are shared: $β = C·θ$, where $θ$ has one entry for each name."
        yield step(words, show=[define("C", tie)], given=True)
        yield step(
            "So the design for $θ$ adds together the columns that share a name.",
            show=[
                equation(
                    diagonal * name("C", tie),
                    shown(exact.constrained_design(model, blocks, setting.parameters)),
                )
            ],
        )
