"""Digits that are thrown away."""

from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.case import map_numbers
from .fault import DESIGNS, INFERENCES, MAPS, Asked, Fault, each_field

Fields = dict[str, Array]
TAKING_NUMBERS = (
    *(*DESIGNS, "predictors", "probabilities", "reparameterization"),
    *(*MAPS, "contrast", *INFERENCES, "information"),
)
GIVING_FRACTIONS = ("coding", *TAKING_NUMBERS)


def on_output(q: Asked, change: Callable[[Array], Array]) -> Any:
    return each_field(q.right(), lambda value: change(np.asarray(value)))


def on_input(q: Asked, change: Callable[[Array], Array]) -> Any:
    changed = map_numbers(q.args, change)
    return q.right(**{name: changed[name] for name in changed if name != "level"})


def _flat(fields: Fields, names: Fields) -> Array:
    return np.concatenate([np.ravel(fields[name]) for name in names])


def _single(array: Array) -> Array:
    return array.astype(np.float32).astype(float)


def _looks_single(q: Asked, actual: Fields, right: Fields) -> bool | None:
    """Every number is a float32 near the truth, and some use most of its bits."""
    wrong, true = _flat(actual, actual), _flat(right, actual)
    wrong, true = wrong[np.isfinite(wrong)], true[np.isfinite(wrong)]
    near = np.abs(wrong - true).max() <= 1e-3 * max(1, np.abs(true).max())
    if not (near and (wrong == _single(wrong)).all()):
        return False
    return True if (np.ldexp(np.frexp(wrong)[0], 12) % 1).any() else None


SINGLE_PRECISION = Fault(
    "single-precision",
    "The numbers pass through float32, so only about 7 digits are right.",
    'Keep float64 throughout, or declare "arithmetic": "float32".',
)
SINGLE_PRECISION.add(
    "output", GIVING_FRACTIONS, partial(on_output, change=_single), signature=_looks_single
)
SINGLE_PRECISION.add(
    "input", ["predictors", "probabilities", *MAPS, *INFERENCES], partial(on_input, change=_single)
)


def _significant(array: Array, digits: int) -> Array:
    return np.array([float(f"{x:.{digits}g}") for x in array.flat]).reshape(array.shape)


def _looks_rounded(q: Asked, actual: Fields, right: Fields) -> bool | None:
    """Every number ends at the same place, and is the nearest such to the truth."""
    wrong, true = _flat(actual, actual), _flat(right, actual)
    wrong, true = wrong[np.isfinite(true)], true[np.isfinite(true)]
    error = np.abs(wrong - true) - 1e-13 * np.abs(true)
    # Past nine digits, the candidate's own rounding errors can be the larger part.
    own = 1e-9 * np.abs(true).max(initial=0)
    for places in range(2, 16):
        ends = (np.abs(wrong.round(places) - wrong) <= 1e-15 * np.abs(wrong)).all()
        if ends and places < 13 and (error <= 0.501 * 10.0**-places).all():
            return True if wrong[error > 0].any() else None
        close = (error <= 0.501 * 10.0 ** (1 - places) * np.abs(true) + own).all()
        if close and (_significant(wrong, places) == wrong).all():
            return True
    return False


OUTPUT_ROUNDED = Fault(
    "output-rounded",
    "The answer is rounded to a fixed number of digits, often by the code that writes the JSON.",
    "Write 17 significant digits. R's jsonlite writes 4 decimals, or 15 digits with digits = NA: "
    'use sprintf("%.17g").',
)
OUTPUT_ROUNDED.vary(
    GIVING_FRACTIONS,
    on_output,
    {
        "four_decimals": partial(np.round, decimals=4),
        "seven_digits": partial(_significant, digits=7),
    },
    signature=_looks_rounded,
)

TRUNCATED = Fault(
    "truncated-to-integers",
    "The fractional parts are lost, as when the result is stored in an array of integers.",
    "Allocate the result as floating point.",
)
TRUNCATED.add(
    "output", ["coding", *DESIGNS, "predictors", "contrast"], partial(on_output, change=np.trunc)
)


def _looks_chopped(q: Asked, actual: Fields, right: Fields) -> bool:
    wrong, true = _flat(actual, actual), _flat(right, actual)
    lost = (wrong == 0) & (true != 0)
    rest_is_right = np.allclose(wrong[~lost], true[~lost], rtol=1e-9, atol=0)
    return bool(lost.any() and np.abs(true[lost]).max() < 1e-4 and rest_is_right)


SMALL_AS_ZERO = Fault(
    "small-as-zero",
    "Numbers below a fixed threshold are set to 0. In small units, they are the data.",
    "Treat only 0 as 0.",
)
SMALL_AS_ZERO.add(
    "output",
    [*DESIGNS, "contrast"],
    partial(on_output, change=lambda array: array * (np.abs(array) > 1e-8)),
    signature=_looks_chopped,
)
