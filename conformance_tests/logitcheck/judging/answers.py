"""Reading the numbers in a result, and grading them."""

import math
import reprlib
from collections.abc import Sequence
from enum import IntEnum
from itertools import chain
from typing import Any, NamedTuple

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.case import exact_number
from ..protocol.messages import preview
from .precision import Precision
from .quantity import Quantity

MAX_DIGITS = 4000
MAX_ENTRIES = 100_000
_NOT_FINITE = {"nan": math.nan, "inf": math.inf, "-inf": -math.inf}
_ALL_DIGITS = 17.0


class Grade(IntEnum):
    """In order of severity."""

    RIGHT = 0
    UNJUDGED = 1
    IMPRECISE = 2
    WRONG = 3


class Mark(NamedTuple):
    grade: Grade
    reason: str = ""
    """Why it is unjudged, or wrong in more than its value."""
    digits: float | None = None


class Unreadable(ValueError):
    """The result is not an array of numbers."""


def read_array(raw: Any, precision: Precision, exact: bool = False) -> Array:
    """A number, vector or matrix: in float64, or as rationals if `exact`."""
    shape: list[int] = []
    entries = [raw]
    while (types := set(map(type, entries))) == {list}:
        lengths = set(map(len, entries))
        if len(lengths) > 1:
            raise Unreadable(f"a ragged matrix, with rows of lengths {sorted(lengths)[:5]}")
        if len(shape) == 2:
            raise Unreadable("lists nested more deeply than a matrix")
        shape.append(lengths.pop())
        entries = list(chain.from_iterable(entries))
    if len(entries) > MAX_ENTRIES:
        raise Unreadable(f"{describe_shape(shape)}, far larger than any right answer")
    if exact or types != {float}:
        entries = [_number(entry, exact) for entry in entries]
    if exact:
        return np.fromiter(entries, object).reshape(shape)
    array = np.array(entries, dtype=float).reshape(shape)
    # The shortest decimal of a float32 is not that float32 until it is rounded again.
    return array.astype(np.float32).astype(float) if precision.arithmetic == "float32" else array


def _number(entry: Any, exact: bool) -> Any:
    kind = type(entry)
    if entry is None:
        return math.nan
    if kind is bool:
        return _number(int(entry), exact)
    if kind is str and entry.lower() in _NOT_FINITE:
        return _NOT_FINITE[entry.lower()]
    if kind is str and len(entry) > MAX_DIGITS:
        raise Unreadable(
            f"a string of {len(entry)} characters; a number may have {MAX_DIGITS} digits"
        )
    if kind is float and not (exact and math.isfinite(entry)):
        return entry
    try:
        if kind in (int, float, str):
            number = exact_number(entry) if exact or kind is str else entry
            held = float(number)
            return number if exact else held
    except OverflowError:
        raise Unreadable("a number too large for any float") from None
    except (ValueError, ZeroDivisionError):
        pass
    if kind is list:
        raise Unreadable("a ragged matrix, with lists beside numbers")
    raise Unreadable(f"{preview(_SHORT.repr(entry))} in place of a number")


_SHORT = reprlib.Repr()
_SHORT.maxstring, _SHORT.maxlevel = 160, 2


def describe_shape(shape: Sequence[int]) -> str:
    if len(shape) == 2:
        return f"a {shape[0]} × {shape[1]} matrix"
    return f"a vector of length {shape[0]}" if shape else "one number"


def is_exact(quantity: Quantity, precision: Precision) -> bool:
    return precision.exact and quantity.exact is not None


def accepted(quantity: Quantity, actual: Array, precision: Precision, should: bool = False) -> Any:
    """Which entries of an answer of the right shape meet MUST, or SHOULD."""
    if is_exact(quantity, precision):
        return np.asarray(actual == quantity.exact)
    return (quantity.should if should else quantity.must).holds(actual[()], precision)


def mark(quantity: Quantity, actual: Array, precision: Precision) -> Mark:
    if actual.shape != quantity.value.shape:
        got, wanted = describe_shape(actual.shape), describe_shape(quantity.value.shape)
        return Mark(Grade.WRONG, f"answered {got}, where {wanted} is right")
    if quantity.may_be_nan and np.isnan(actual).all():
        return Mark(Grade.IMPRECISE, "gave NaN, for a variance that is 0 to within rounding")
    if quantity.vacuous and not np.isnan(actual).any():
        return Mark(Grade.UNJUDGED, "the error bound is too wide to judge by")
    if accepted(quantity, actual, precision, should=True).all():
        grade = Grade.RIGHT
    elif accepted(quantity, actual, precision).all():
        grade = Grade.IMPRECISE
    else:
        grade = Grade.WRONG
    return Mark(grade, digits=_digits(quantity, actual, grade))


def _digits(quantity: Quantity, actual: Array, grade: Grade) -> float:
    """Correct digits of the worst entry, relative to the quantity's scale."""
    value = quantity.value
    error = abs(np.asarray(actual, float)[()] - value) / (quantity.scale + abs(value) + 5e-324)
    worst = float(error.max())
    if not math.isfinite(worst):
        return 0.0 if grade is Grade.WRONG else _ALL_DIGITS
    return max(0.0, -math.log10(max(worst, 10**-_ALL_DIGITS)))
