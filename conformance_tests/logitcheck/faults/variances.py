"""Variances that leave out or misuse a part of the covariance."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.layout import spans

from .fault import INFERENCES, MAPS, PAIRWISE, Asked, Fault, Refuses
from .wald import contrast, inference, with_covariance, within_logits


def between_logits(q: Asked, change: Callable[[Array], Array]) -> Any:
    """The blocks of Σ off the diagonal are changed."""
    return with_covariance(q, np.where(within_logits(q), q["covariance"], change(q["covariance"])))


DROPPED_COVARIANCE = Fault(
    "dropped-covariance",
    "The logits are treated as independent: the covariance between them is left out. The variance "
    "can come out too large or too small.",
    "Use the whole covariance. The variance of a difference is z_a′Σ_aa z_a + z_b′Σ_bb z_b − "
    "2 z_a′Σ_ab z_b.",
)
DROPPED_COVARIANCE.add("independent", INFERENCES, partial(between_logits, change=np.zeros_like))
DROPPED_COVARIANCE.add(
    "independent", MAPS, lambda q: q.right(covariance=q["covariance"] * within_logits(q))
)
DROPPED_COVARIANCE.add(
    "left_as_it_was",
    ["recode"],
    lambda q: (
        (r := q.right())
        | {"covariance": np.where(within_logits(q), r["covariance"], q["covariance"])}
    ),
)

Fault(
    "variances-only",
    "Only the diagonal of the covariance is used, as when a result is built from standard errors.",
    "Use the whole covariance, within each logit and between them.",
).add(
    "diagonal",
    [*INFERENCES, *MAPS],
    lambda q: q.right(covariance=np.diag(q["covariance"].diagonal())),
)

COVARIANCE_SIGN = Fault(
    "covariance-sign",
    "The covariance between the logits enters with the wrong sign, or without its sign.",
    "For a difference, subtract twice the covariance, whatever its sign.",
)
COVARIANCE_SIGN.add("added", PAIRWISE, partial(between_logits, change=np.negative))
COVARIANCE_SIGN.add("absolute", PAIRWISE, partial(between_logits, change=np.abs))
COVARIANCE_SIGN.add(
    "all_absolute", INFERENCES, lambda q: with_covariance(q, np.abs(q["covariance"]))
)

COVARIANCE_ONCE = Fault(
    "covariance-once",
    "A covariance is counted once, where the variance has it twice.",
    "Sum over both triangles of Σ, or double the terms off the diagonal.",
)
COVARIANCE_ONCE.add("between_logits", PAIRWISE, partial(between_logits, change=lambda s: s / 2))
COVARIANCE_ONCE.add(
    "one_triangle", INFERENCES, lambda q: with_covariance(q, np.triu(q["covariance"]))
)

CROSS_BLOCK_TRANSPOSED = Fault(
    "cross-block-transposed",
    "Σ_ba is used where Σ_ab is needed. It shows only when the logits' design vectors differ.",
    "The term is z_a′Σ_ab z_b: the rows of the block belong to a, and its columns to b.",
)


@CROSS_BLOCK_TRANSPOSED.form(*PAIRWISE)
def where_square(q: Asked) -> Any:
    sigma = q["covariance"].copy()
    for rows in spans(q.widths):
        for columns in spans(q.widths):
            if (block := q["covariance"][rows, columns]).shape[0] == block.shape[1]:
                sigma[rows, columns] = block.T
    return with_covariance(q, sigma)


POINTS_INDEPENDENT = Fault(
    "points-independent",
    "The variances of the log odds at the two points are added or subtracted. They come from one "
    "fit, and are correlated.",
    "Form the one contrast d = c_ab(point) − c_ab(versus), and take d′Σd.",
)


def combined_variances(q: Asked, sign: int) -> Any:
    here, there = (q.right("log_odds", point=q[name])["variance"] for name in ("point", "versus"))
    return inference(q, variance=abs(here + sign * there))


POINTS_INDEPENDENT.add("added", ["log_odds_ratio"], partial(combined_variances, sign=1))
POINTS_INDEPENDENT.add("subtracted", ["log_odds_ratio"], partial(combined_variances, sign=-1))

SE_AS_VARIANCE = Fault(
    "se-as-variance",
    "The standard error and the variance are confused: a square root is missing or extra.",
    "`variance` is c′Σc, `se` is its square root, and the interval uses `se`.",
)
SE_AS_VARIANCE.add("no_root", INFERENCES, lambda q: inference(q, se=q.right()["variance"]))
SE_AS_VARIANCE.add("se_field", INFERENCES, lambda q: (r := q.right()) | {"se": r["variance"]})
SE_AS_VARIANCE.add("variance_field", INFERENCES, lambda q: (r := q.right()) | {"variance": r["se"]})


@SE_AS_VARIANCE.form(*INFERENCES)
def in_the_interval(q: Asked) -> Any:
    right = q.right()
    return inference(q, se=right["variance"]) | {"se": right["se"]}


SES_ADDED = Fault(
    "ses-added",
    "The standard errors of the two logits are added.",
    "Take the square root of c′Σc. Standard errors do not add.",
)


@SES_ADDED.form("log_odds")
def summed(q: Asked) -> Any:
    se = sum(q.right(a=q[side], b=q["baseline"])["se"] for side in "ab")
    return inference(q, variance=se**2)


VARIANCE_FLOOR = Fault(
    "variance-floor",
    "Small variances are raised to a fixed floor, or a fixed amount is added to them. What is "
    "small depends on the predictors' units.",
    "Raise a variance to 0 at most.",
)


def _raised(q: Asked, actual: dict[str, Array], right: dict[str, Array]) -> bool:
    """By a power of ten, which is what people type."""
    name, power = ("variance", 1) if "variance" in actual else ("se", 2)
    wrong, true, vector = actual[name] ** power, right[name] ** power, contrast(q)
    amounts = np.array([wrong, wrong - true, (wrong - true) / (vector @ vector), np.sqrt(wrong)])
    exponents = np.log10(amounts)
    return bool(
        wrong > true and ((abs(exponents - exponents.round()) < 1e-4) & (exponents < -3)).any()
    )


VARIANCE_FLOOR.add(
    "floor",
    INFERENCES,
    lambda q: inference(q, variance=max(q.right()["variance"], 1e-8)),
    signature=_raised,
)
VARIANCE_FLOOR.add(
    "ridge",
    INFERENCES,
    lambda q: with_covariance(q, q["covariance"] + 1e-8 * np.eye(len(q["covariance"]))),
    signature=_raised,
)

SINGULAR_REFUSED = Fault(
    "singular-refused",
    "A covariance that is singular, or a variance of 0, is refused. Both are valid, and arise "
    "under shared coefficients.",
    "Compute c′Σc directly. Do not demand a Cholesky factor, an inverse or a positive variance.",
)


@SINGULAR_REFUSED.form(*INFERENCES)
def needs_cholesky(q: Asked) -> Any:
    deviations = np.sqrt(q["covariance"].diagonal())
    if (
        not deviations.all()
        or np.linalg.eigvalsh(q["covariance"] / np.outer(deviations, deviations))[0] < 1e-14
    ):
        raise Refuses("the matrix is not positive definite")
    return q.right()


@SINGULAR_REFUSED.form(*INFERENCES)
def needs_positive_variance(q: Asked) -> Any:
    if q.right()["variance"] == 0:
        raise Refuses("the variance is not positive")
    return q.right()
