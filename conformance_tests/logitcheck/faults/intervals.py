"""Wrong quantiles, and intervals on the wrong scale."""

from collections.abc import Callable
from functools import partial
from statistics import NormalDist
from typing import Any

import numpy as np
from scipy import special

from logitcheck_reference.structure import Array

from .fault import INFERENCES, Asked, Fault, Refuses
from .wald import inference, quantile

LOGS = ("estimate", "lower", "upper")


def with_quantile(q: Asked, of_level: Callable[[float], float]) -> Any:
    return inference(q, z=of_level(q["level"]))


def quantiles(fault: Fault, **forms: Callable[[float], float]) -> None:
    fault.vary(INFERENCES, with_quantile, forms)


quantiles(
    Fault(
        "level-ignored",
        "The interval is a 95% one, whatever level was asked for.",
        "Use the normal quantile at (1 + level)/2, not a constant such as 1.96.",
    ),
    always_95=lambda _: quantile(0.95),
    always_1_96=lambda _: 1.96,
    always_2=lambda _: 2.0,
)
quantiles(
    Fault(
        "quantile-rounded",
        "The normal quantile is rounded, as in a printed table.",
        "Compute the quantile to full precision: at 95% it is 1.959963984540054.",
    ),
    two_decimals=lambda level: round(quantile(level), 2),
    three_decimals=lambda level: round(quantile(level), 3),
    only_at_95=lambda level: 1.96 if level == 0.95 else quantile(level),
)
quantiles(
    Fault(
        "quantile-tail",
        "The quantile is taken at the wrong probability: one-sided, or with the level and its "
        "complement confused.",
        "A two-sided interval uses the quantile at (1 + level)/2.",
    ),
    one_sided=NormalDist().inv_cdf,
    level_as_alpha=lambda level: quantile(1 - level),
    halved_twice=lambda level: quantile((1 + level) / 2),
)


def _is_student(q: Asked, actual: dict[str, Array], right: dict[str, Array]) -> bool:
    """The implied quantile is Student's, for a whole number of degrees of freedom."""
    name = "upper" if "upper" in actual else "exp_upper"
    upper = actual[name] if name == "upper" else np.log(actual[name])
    implied, tail = (upper - right["estimate"]) / right["se"], (1 + q["level"]) / 2
    freedom = np.round(special.stdtridf(tail, implied))
    excess = implied - quantile(q["level"])
    return bool(freedom < 1e4 and abs(special.stdtrit(freedom, tail) - implied) < 1e-6 * excess)


Fault(
    "t-quantile",
    "The interval uses Student's t, so it is too wide.",
    "A Wald interval uses the normal quantile: set the degrees of freedom to infinity.",
).add(
    "student",
    INFERENCES,
    partial(with_quantile, of_level=lambda level: float(special.stdtrit(18, (1 + level) / 2))),
    signature=_is_student,
)

ENDPOINTS_SWAPPED = Fault(
    "endpoints-swapped",
    "The lower and upper ends of the interval are exchanged.",
    "The quantile in the lower tail is negative: use its absolute value.",
)
quantiles(ENDPOINTS_SWAPPED, negative_quantile=lambda level: -quantile(level))
ENDPOINTS_SWAPPED.add(
    "exponentiated",
    INFERENCES,
    lambda q: (r := q.right()) | {"exp_lower": r["exp_upper"], "exp_upper": r["exp_lower"]},
)

INTERVAL_SCALE = Fault(
    "interval-scale",
    "The interval is formed on the wrong scale: around the exponentiated estimate, or "
    "exponentiated where it should not be.",
    "Form estimate ± z·se on the log scale, and exponentiate each end for `exp_lower` and "
    "`exp_upper`.",
)


def around_the_odds(q: Asked, spread: Callable[[float, float], float]) -> Any:
    right = q.right()
    odds = right["exp_estimate"]
    margin = quantile(q["level"]) * spread(odds, right["se"])
    return right | {"exp_lower": odds - margin, "exp_upper": odds + margin}


INTERVAL_SCALE.vary(
    INFERENCES,
    around_the_odds,
    {
        "delta_method": lambda odds, se: odds * se,
        "log_scale_se": lambda odds, se: se,
        "exponentiated_se": lambda odds, se: np.exp(se),
    },
)
INTERVAL_SCALE.add(
    "exponentiated_ends",
    INFERENCES,
    lambda q: (r := q.right()) | {"lower": r["exp_lower"], "upper": r["exp_upper"]},
)


def exponentiated(q: Asked, exp: Callable[[float], float]) -> Any:
    right = q.right()
    return right | {f"exp_{name}": exp(right[name]) for name in LOGS}


WRONG_EXPONENTIAL = Fault(
    "wrong-exponential",
    "The exponentiated fields come from another function than exp: another base, the logistic "
    "function, or none.",
    "Use the natural exponential. An odds is not a probability.",
)
WRONG_EXPONENTIAL.vary(
    INFERENCES,
    exponentiated,
    {
        "none": lambda x: x,
        "base_10": lambda x: np.power(10.0, x),
        "base_2": np.exp2,
        "logistic": special.expit,
    },
)

EXP_OVERFLOW = Fault(
    "exp-overflow",
    "An exponential that overflows raises an error, so the finite estimate is lost with it.",
    "Give infinity for an exponentiated value that overflows. Python's `math.exp` raises instead.",
)


@EXP_OVERFLOW.form(*INFERENCES)
def raises(q: Asked) -> Any:
    if np.isinf(q.right()["exp_upper"]):
        raise Refuses("math range error")
    return q.right()
