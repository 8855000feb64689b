"""Codings under another definition of the same name."""

from collections.abc import Callable
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from .fault import Asked, Fault

Contrasts = Callable[[Array], Array]
"""From the right L × (L−1) contrast matrix to a wrong one."""


def in_scheme(fault: Fault, name: str, scheme: str, change: Contrasts, **traits: Any) -> None:
    def depart(q: Asked) -> Any:
        if q["scheme"] != scheme:
            return q.right()
        table = np.insert(change(q.right(values=q["levels"])[:, 1:]), 0, 1, axis=1)
        return table[[q["levels"].index(value) for value in q["values"]]]

    fault.add(name, ["coding"], depart, **traits)


def _unit_length(contrasts: Array) -> Array:
    scaled: Array = contrasts / np.linalg.norm(contrasts, axis=0)
    return scaled


def _powers(size: int, centred: bool = True) -> Array:
    return np.vander(np.arange(1.0, size + 1) - centred * (size + 1) / 2, increasing=True)


CODING_SCALED = Fault(
    "coding-scaled",
    "The contrast columns have the right pattern and another scale. Libraries differ in this, and "
    "the coefficients differ with them.",
    "Use the specification's scale: whole numbers for sum and Helmert coding, steps of 1 for "
    "difference coding, and columns of length 1 for polynomial coding.",
)
in_scheme(CODING_SCALED, "helmert_means", "helmert", lambda c: c / np.arange(2, len(c) + 1))
in_scheme(CODING_SCALED, "helmert_ones", "helmert", lambda c: c / np.arange(1, len(c)))
in_scheme(CODING_SCALED, "helmert_orthonormal", "helmert", _unit_length)
in_scheme(CODING_SCALED, "sum_halved", "sum", lambda c: c / 2)
in_scheme(CODING_SCALED, "difference_whole", "difference", lambda c: c * len(c))
in_scheme(CODING_SCALED, "polynomial_mean_square", "polynomial", lambda c: c * np.sqrt(len(c)))
in_scheme(CODING_SCALED, "polynomial_peak", "polynomial", lambda c: c / np.abs(c).max(axis=0))
in_scheme(
    CODING_SCALED,
    "polynomial_monic",
    "polynomial",
    lambda c: c * (c * _powers(len(c))[:, 1:]).sum(axis=0),
)

CODING_DIRECTION = Fault(
    "coding-direction",
    "The coding runs the other way: each level is compared with later ones, or the signs are "
    "reversed.",
    "Compare each level with those before it. A polynomial column is positive at the last level.",
)
in_scheme(CODING_DIRECTION, "helmert_forward", "helmert", lambda c: c[::-1, ::-1])
in_scheme(CODING_DIRECTION, "helmert_negated", "helmert", lambda c: -c)
in_scheme(CODING_DIRECTION, "difference_forward", "difference", lambda c: -c)
in_scheme(CODING_DIRECTION, "polynomial_reversed", "polynomial", lambda c: c[::-1])


def _signs_as_from_qr(contrasts: Array) -> Array:
    signed: Array = contrasts * np.sign(np.linalg.qr(_powers(len(contrasts)))[1].diagonal()[1:])
    return signed


in_scheme(CODING_DIRECTION, "polynomial_qr_signs", "polynomial", _signs_as_from_qr)

CODING_CENTRING = Fault(
    "coding-centring",
    "The contrast columns are shifted by a constant, which changes what the intercept means.",
    "Treatment columns hold 0 and 1. Difference columns sum to 0 over the levels.",
)
in_scheme(CODING_CENTRING, "treatment_centred", "treatment", lambda c: c - c.mean(axis=0))
in_scheme(CODING_CENTRING, "difference_staircase", "difference", lambda c: c - c[0])

in_scheme(
    Fault(
        "sum-as-treatment",
        "In sum coding the reference level gets 0 in place of −1, which is treatment coding.",
        "Give the reference level −1 in every contrast column.",
    ),
    "zeros",
    "sum",
    lambda c: c.clip(0),
)

POLYNOMIAL_RAW = Fault(
    "polynomial-raw",
    "The columns are plain powers of the scores, and are not orthogonal.",
    "Use the orthonormal polynomials on the scores 1, …, L.",
)
in_scheme(POLYNOMIAL_RAW, "powers", "polynomial", lambda c: _powers(len(c), False)[:, 1:])
in_scheme(POLYNOMIAL_RAW, "centred_powers", "polynomial", lambda c: _powers(len(c))[:, 1:])


def _only_high_degrees(q: Asked, actual: dict[str, Array], right: dict[str, Array]) -> bool:
    """The error grows with the degree, from next to nothing in the first five."""
    if q["scheme"] != "polynomial" or len(q["levels"]) < 12:
        return False
    (wrong,), (true,) = actual.values(), right.values()
    error = np.abs(wrong - true).max(axis=0)
    exactly_mirrored = np.allclose(np.abs(wrong), np.abs(true), rtol=0, atol=1e-13)
    bounded = np.abs(wrong).max() <= 1
    return bool(
        error[:6].max() < min(1e-11, error.max() / 1e3) and bounded and not exactly_mirrored
    )


def _from_uncentred_powers(contrasts: Array) -> Array:
    factor, triangle = np.linalg.qr(_powers(len(contrasts), centred=False))
    signed: Array = (factor * np.sign(triangle.diagonal()))[:, 1:]
    return signed


in_scheme(
    Fault(
        "polynomial-unstable",
        "With many levels, the columns of high degree lose their digits while the first ones stay "
        "right. That is what orthogonalizing powers of the scores in floating point does.",
        "Use the three-term recurrence in exact integers, and divide by the lengths last.",
    ),
    "qr",
    "polynomial",
    _from_uncentred_powers,
    signature=_only_high_degrees,
)

INTERCEPT_MISPLACED = Fault(
    "intercept-misplaced",
    "The intercept column is missing, or comes last.",
    "Put a column of ones first, then the L−1 contrasts.",
)
INTERCEPT_MISPLACED.add("missing", ["coding"], lambda q: q.right()[:, 1:])
INTERCEPT_MISPLACED.add("last", ["coding"], lambda q: np.roll(q.right(), -1, axis=1))

in_scheme(
    Fault(
        "reference-column-kept",
        "Every level has an indicator, the reference too, so the columns are linearly dependent.",
        "Leave out the column of the reference level.",
    ),
    "all_indicators",
    "treatment",
    lambda c: np.eye(len(c)),
)
