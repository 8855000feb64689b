"""Probabilities and information, and the closed-form fit of a saturated table."""

from collections.abc import Iterator
from itertools import combinations
from typing import Any

import numpy as np
import sympy
from msgspec.structs import replace

from logitcheck_reference import Labelled, exact
from logitcheck_reference.exact.arithmetic import EXPRESSIONS
from logitcheck_reference.exact.entries import read, show
from logitcheck_reference.structure import likelihood

from ...errors import CannotCheck
from ..document import Math, Step
from ..givens import Givens, symbol
from ..terms import Term, bare, define, equation, name, require_fits, shown, step
from .common import listed, the_blocks, the_coefficients, the_response


def _weights(probabilities: Any, totals: Any, positions: list[int]) -> Any:
    """Block diagonal by observation: m (diag p − pp′), over the logits."""
    rows = [probabilities[i, positions] for i in range(probabilities.rows)]
    return sympy.diag(*(m * (sympy.diag(*p) - p.T * p) for m, p in zip(totals, rows, strict=True)))


def probabilities(givens: Givens) -> Iterator[Step]:
    model, blocks, fit = givens.model, givens.blocks, givens.estimates
    n = blocks[0].values.rows
    require_fits(n * len(model.logits), sum(model.widths))
    totals = list(read(givens.setting.totals or [1] * n, "totals", 1))
    table = fit.probabilities(blocks)
    design, eta = exact.design(model, blocks, "observation"), fit.predictors(blocks, "observation")
    yield from (the_response(givens), the_blocks(givens), the_coefficients(givens))
    yield step("Row by row, the number of trials is {}.", listed(totals), given=True)
    d = name("D_obs", design)
    yield step(
        "These are the linear predictors, by observation.",
        show=[equation(name("η", eta), d * name("β", fit.coefficients), shown(eta))],
    )
    odds = eta.values.reshape(n, len(model.logits)).applyfunc(sympy.exp)
    odds = odds.col_insert(model.baseline_position, sympy.ones(n, 1))
    shares = sympy.Matrix([odds[i, :] / sum(odds[i, :]) for i in range(n)])
    yield step(
        "Exponentiate them, give the baseline 1, and divide each row by its sum.",
        show=[equation(name("p", shares), shown(table))],
    )
    if table.values.free_symbols:
        # Written out, each entry of the information would fill a page.
        own = sympy.Matrix(n, len(model.logits), lambda i, j: symbol("p", i, j))
        chances = own.col_insert(
            model.baseline_position, sympy.ones(n, 1) - own * sympy.ones(own.cols, 1)
        )
        yield step(
            "Give these probabilities names.",
            show=[define("p", Labelled(chances, table.rows, table.columns))],
        )
        likelihood.require_totals(EXPRESSIONS.known_values(np.array(totals)), n)
        arrays = [np.array(block.values) for block in blocks]
        entries = likelihood.information(model, arrays, np.array(chances), np.array(totals))
        information = Labelled(show(entries), model.coefficients, model.coefficients)
    else:
        chances, information = table.values, fit.information(blocks, totals)
    weights = _weights(chances, totals, model.logit_positions)
    yield step(
        "An observation with $m$ trials has the weight $m·p_j·(1−p_j)$ within a logit, and "
        "$−m·p_j·p_k$ between two.",
        show=[define("W", Labelled(weights, design.rows, design.rows))],
    )
    yield step(
        "These weights and the design give the information.",
        show=[equation(name("I", information), d.T * name("W", weights) * d, shown(information))],
    )


def _table(givens: Givens) -> Any:
    s, size = givens.setting, len(givens.response.categories)
    if s.counts is None:
        groups = (
            givens.blocks[0].values.rows if s.blocks is not None or givens.has_factor else s.n or 2
        )
        return sympy.Matrix(
            groups, size, lambda i, j: sympy.Symbol(f"y_{i + 1}_{j + 1}", positive=True)
        )
    table = show(read(s.counts, "counts", 2))
    return table.xreplace(
        {each: sympy.Symbol(each.name, positive=True) for each in table.free_symbols}
    )


def saturated(givens: Givens) -> Iterator[Step]:
    counts, s = _table(givens), givens.setting
    if s.parameters is not None:
        raise CannotCheck("a model with shared coefficients is not saturated")
    require_fits(counts.rows * (counts.cols - 1), counts.cols)
    if s.blocks is None and not givens.has_factor:
        groups = [f"g{i + 1}" for i in range(counts.rows)]
        one_group: dict[str, Any] = {"blocks": [[1]], "columns": ["intercept"]}
        givens = Givens(
            replace(s, levels=list(groups)) if counts.rows > 1 else replace(s, **one_group)
        )
    model, x = givens.model, givens.blocks[0]
    if any(block.values != x.values for block in givens.blocks):
        raise CannotCheck("a saturated model needs the same design in every logit")
    if exact.rank(x) < x.values.cols:
        raise CannotCheck("a saturated model needs a nonsingular design, and this one is singular")
    fit = exact.saturated_fit(model, x, counts)
    yield from (the_response(givens), the_blocks(givens))
    yield step(
        "These are the counts.",
        show=[define("y", Labelled(counts, x.rows, model.categories))],
        given=True,
    )

    base, positions = model.baseline_position, model.logit_positions
    logits = sympy.Matrix(
        counts.rows,
        len(positions),
        lambda i, j: sympy.log(counts[i, positions[j]] / counts[i, base]),
    )
    yield step(
        "$X$ is square and nonsingular, so the model is saturated: the fit reproduces the table. "
        "Each fitted logit is the logarithm of a ratio of counts.",
        show=[define("L", Labelled(logits, x.rows, model.logits))],
    )
    inverse = exact.inverse(x)
    by_logit = Labelled(
        fit.coefficients.values.reshape(len(positions), counts.rows).T,
        x.columns or (),
        model.logits,
    )
    yield step(
        "Solving $X·B = L$ gives the coefficients, with a column for each logit.",
        show=[
            equation(name("B", by_logit), name("X⁻¹", inverse) * name("L", logits), shown(by_logit))
        ],
    )
    totals = [sum(counts[i, :]) for i in range(counts.rows)]
    shares = sympy.Matrix([counts[i, :] / total for i, total in enumerate(totals)])
    design = exact.design(model, x, "observation").values
    information = (design.T * _weights(shares, totals, positions) * design).applyfunc(sympy.factor)
    sigma = name("Σ", fit.covariance)
    yield step(
        "The fitted probabilities are the observed proportions, so the information is rational.",
        show=[define("I", Labelled(information, model.coefficients, model.coefficients))],
    )
    yield step(
        "The covariance is its inverse.",
        show=[
            define("Σ", fit.covariance),
            equation(name("I", information) * sigma, bare(sympy.eye(len(model.coefficients)))),
        ],
    )
    a, b = givens.pair if len(positions) > 1 else next(combinations(model.categories, 2))
    if a != b:
        found = fit.log_odds(a, b, list(x.values[0, :]))
        y_a, y_b = (shown(counts[0, model.categories.index(each)]) for each in (a, b))
        one = Term(sympy.S.One, [Math("1")])
        c = name("c", exact.contrast(model, a, b, list(x.values[0, :])))
        yield step(
            "As a check, take the log odds of {} against {} in the first group. Its variance is "
            "the sum of the reciprocals of their counts.",
            a,
            b,
            show=[equation(c.T * sigma * c, one / y_a + one / y_b, shown(found.variance))],
        )
