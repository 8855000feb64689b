"""The construction checklist, filled in."""

from collections import Counter
from collections.abc import Iterator

from logitcheck_reference import Labelled, exact

from ..document import Step
from ..givens import Givens
from ..terms import bare, equation, name, require_fits, shown, step
from .codings import described
from .common import listed, the_blocks, the_coefficients, the_response


def checklist(givens: Givens) -> Iterator[Step]:
    model, blocks, rows = givens.model, givens.blocks, givens.setting.rows or "logit"
    require_fits(1, sum(model.widths))
    yield from (the_response(givens), the_blocks(givens), the_coefficients(givens))
    yield step(
        "1. The baseline is {}. The logits are those of {}.", model.baseline, listed(model.logits)
    )
    own = [
        f"For {logit}: {', '.join(names)}."
        for logit, names in zip(model.logits, model.columns, strict=True)
    ]
    tied = givens.setting.parameters
    uses = Counter(name for row in (model.read_parameters(tied) if tied else ()) for name in row)
    shared = [name for name, count in uses.items() if count > 1]
    ties = f"Shared: {listed(shared)}." if shared else "No coefficient is shared."
    yield step(
        "2. Each logit has one coefficient for each of its columns. {} {}", " ".join(own), ties
    )
    if givens.has_factor:
        factor = givens.factor()
        words = (
            "3. The factor f has the levels {}, in {}. That choice has no bearing on the baseline."
        )
        yield step(words, listed(factor.labels), described(factor))
    else:
        yield step("3. There is no factor, so there is no reference level.")
    yield step("4. The rows go by {}, and the coefficients by logit.", rows)
    design, beta = exact.design(model, blocks, rows), givens.estimates.coefficients
    last, eta = design.rows[-1], givens.estimates.predictors(blocks, rows).values[-1]
    row = Labelled(design.values[-1, :], [], design.columns)
    yield step(
        "5. The design is {}. Its last row is observation {} in the logit of {}, and gives this.",
        "{} × {}".format(*design.values.shape),
        last.observation,
        last.logit,
        show=[equation(name("η", eta), bare(row) * bare(beta), shown(eta))],
    )
