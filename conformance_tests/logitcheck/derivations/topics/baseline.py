"""A change of baseline."""

from collections.abc import Iterator

from logitcheck_reference import exact

from ..document import Step
from ..givens import Givens
from ..terms import bare, define, equation, name, require_fits, shown, step
from .common import the_coefficients, the_covariance, the_response

_SYMBOLIC_COVARIANCE_SHOWN = 4


def baseline(givens: Givens) -> Iterator[Step]:
    model, setting = givens.model, givens.setting
    size = sum(model.widths)
    require_fits(size, size)
    new_baseline = model.logits[0] if setting.new_baseline is None else setting.new_baseline
    matrix, old = exact.rebasing_matrix(model, new_baseline), givens.estimates
    new, t = old.rebase(new_baseline), name("T", matrix)
    with_covariance = setting.covariance is not None or size <= _SYMBOLIC_COVARIANCE_SHOWN
    yield from (the_response(givens), the_coefficients(givens))
    if with_covariance:
        yield the_covariance(givens)
    yield step("The new baseline is {}.", new_baseline, given=True)
    yield step(
        "A logit against {} is the old logit less that of {}, and the old baseline's own logit "
        "is 0. "
        "The matrix $T$ makes these subtractions.",
        new_baseline,
        new_baseline,
        show=[define("T", matrix)],
    )
    yield step(
        "These are the new coefficients.",
        show=[
            equation(
                name("β_new", new.coefficients),
                t * name("β", old.coefficients),
                bare(matrix) * bare(old.coefficients),
                shown(new.coefficients),
            )
        ],
    )
    if with_covariance:
        yield step(
            "Their covariance is multiplied on both sides.",
            show=[
                equation(
                    name("Σ_new", new.covariance),
                    t * name("Σ", old.covariance) * t.T,
                    shown(new.covariance),
                )
            ],
        )
