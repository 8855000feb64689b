"""A pairwise contrast with its variance in block form, and odds with their intervals."""

from collections.abc import Iterator
from typing import Any

import sympy

from logitcheck_reference import Inference, Labelled, exact
from logitcheck_reference.structure.layout import spans

from ..document import Math, Side, Step
from ..givens import Givens
from ..terms import MAX_ORDER, Term, bare, equation, name, shown, step
from .common import the_coefficients, the_covariance, the_point, the_response

_WHOLE_COVARIANCE_SHOWN = 8


def _stated(givens: Givens) -> Iterator[Step]:
    size = sum(givens.model.widths)
    yield the_response(givens)
    if size <= MAX_ORDER:
        yield the_coefficients(givens)
    if size <= _WHOLE_COVARIANCE_SHOWN:
        yield the_covariance(givens)
    yield the_point(givens, "At the point in question", "z", givens.point())


def _row(vector: Labelled[Any]) -> Labelled[Any]:
    return Labelled(vector.values.T, [], vector.rows)


def contrast(givens: Givens) -> Iterator[Step]:
    (a, b), point, fit = givens.pair, givens.point(), givens.estimates
    vector, inference = exact.contrast(givens.model, a, b, point), fit.log_odds(a, b, point)
    yield from _stated(givens)
    yield step("We compare {} with {}.", a, b, given=True)
    c = name("c", vector)
    yield step(
        "The contrast adds the design vector of {} in its block, and subtracts that of {} in its "
        "block. The baseline has no block.",
        a,
        b,
        show=[equation(c.T, shown(_row(vector)))] if len(vector.rows) <= MAX_ORDER else [],
    )
    yield step(
        "So this is the log odds of {} against {}.",
        a,
        b,
        show=[
            equation(
                name("Δ", inference.estimate),
                c.T * name("β", fit.coefficients),
                shown(inference.estimate),
            )
        ],
    )
    variance = name("Var(Δ)", inference.variance)
    if a == b or givens.response.baseline in (a, b):
        words = (
            "The contrast is 0, and so is its variance."
            if a == b
            else ("One of the two is the baseline, so only one block of $Σ$ enters the variance.")
        )
        yield step(
            words,
            show=[
                equation(variance, c.T * name("Σ", fit.covariance) * c, shown(inference.variance))
            ],
        )
    else:
        yield from _block_form(givens, variance)


def _block_form(givens: Givens, variance: Term) -> Iterator[Step]:
    model, sigma, point = givens.model, givens.estimates.covariance, givens.point()
    a, b = (model.logits.index(each) for each in givens.pair)
    span, quadratics, values = spans(model.widths), [], []
    for j, k in (a, a), (b, b), (a, b):
        block = sigma.values[span[j], span[k]]
        first, second = model.logits[j], model.logits[k]
        form = (
            name("z", point[j], first).T
            * name("Σ", block, f"{first},{second}")
            * name("z", point[k], second)
        )
        value = shown(sympy.expand(form.value))
        quadratics.append(equation(form, bare(point[j].T) * bare(block) * bare(point[k]), value))
        values.append((Term(value.value, form.atoms), value))
    (own_a, at_a), (own_b, at_b), (between, at_between) = values
    yield step(
        "Three blocks of $Σ$ matter: those of the two logits, and the one between them.",
        show=quadratics,
    )
    numbers = variance.value.is_number
    filled_in = [at_a + at_b - shown(2) * at_between] * numbers
    yield step(
        "The variance of a difference is the sum of the variances, less twice the covariance.",
        show=[
            equation(
                variance, own_a + own_b - shown(2) * between, *filled_in, shown(variance.value)
            )
        ],
    )
    error = 2 * between.value
    verdict = "That is wrong unless the covariance is 0."
    if error.is_number:
        verdict = (
            "Here that happens to be right."
            if error == 0
            else f"That is too {'large' if error > 0 else 'small'}."
        )
    yield step(
        "Dropping the covariance would treat the two logits as independent. {}",
        verdict,
        show=[equation(own_a + own_b, shown(variance.value + error))],
    )


def odds(givens: Givens) -> Iterator[Step]:
    (a, b), model, fit, setting = givens.pair, givens.model, givens.estimates, givens.setting
    level = sympy.Rational(19, 20) if setting.level is None else setting.level
    point = givens.point()
    here = fit.log_odds(a, b, point, level)
    yield from _stated(givens)
    if setting.versus is not None:
        yield the_point(givens, "At the second point", "w", givens.point("versus"))
    yield step(
        "We compare {} with {}, at the confidence level {}.",
        a,
        b,
        f"{float(here.level):g}",
        given=True,
    )
    quantile = name("z_crit", here.quantile)
    yield step(
        "The interval needs the standard normal quantile at {}.",
        f"{float(1 + here.level) / 2:g}",
        show=[equation(quantile)],
    )
    first = exact.contrast(model, a, b, point)
    yield from _inference(
        givens, "At the point in question", "the odds", name("c", first), first, here
    )
    if setting.versus is None:
        return
    versus = givens.point("versus")
    second, there = exact.contrast(model, a, b, versus), fit.log_odds(a, b, versus, level)
    yield from _inference(
        givens, "At the second point", "the odds", name("c_0", second), second, there, "_0"
    )
    ratio = fit.log_odds_ratio(a, b, point, versus, level)
    difference = name("c", first) - name("c_0", second)
    vector = Labelled(difference.value, first.rows)
    yield step(
        "Each of those is an odds. The odds ratio is their quotient, and its contrast is the "
        "difference of theirs.",
        show=[equation(name("d", vector), difference)],
    )
    yield from _inference(
        givens, "For the ratio", "the odds ratio", name("d", vector), vector, ratio, "_d"
    )
    yield step(
        "It is indeed the quotient.",
        show=[
            equation(
                shown(here.exp_estimate) / shown(there.exp_estimate), shown(ratio.exp_estimate)
            )
        ],
    )


def _inference(
    givens: Givens,
    where: str,
    what: str,
    c: Term,
    vector: Labelled[Any],
    found: Inference,
    index: str = "",
) -> Iterator[Step]:
    fit = givens.estimates
    estimate, se = name(f"Δ{index}", found.estimate), name(f"SE{index}", found.se)
    q = name("z_crit", found.quantile)
    spread = (c.T * name("Σ", fit.covariance) * c).of("√")
    yield step(
        f"{where}, the contrast gives the logarithm of {what} and its standard error.",
        show=[
            equation(c.T, shown(_row(vector))),
            equation(estimate, c.T * name("β", fit.coefficients), shown(found.estimate)),
            equation(
                se, Term(sympy.sqrt(sympy.expand(spread.value**2)), spread.atoms), shown(found.se)
            ),
        ],
    )

    def end(label: str, value: Any, formula: Term) -> list[Side]:
        return equation(Term(value, [Math(label)]), formula.of("exp"))

    yield step(
        f"Exponentiating gives {what}, and the ends of its Wald interval.",
        show=[
            equation(estimate.of("exp"), shown(found.exp_estimate)),
            end("lower", found.exp_lower, estimate - q * se),
            end("upper", found.exp_upper, estimate + q * se),
        ],
    )
