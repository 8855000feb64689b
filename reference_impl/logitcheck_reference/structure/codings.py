"""Factors and their codings: one small class for each scheme."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import cache
from typing import Any

import numpy as np

from ..errors import LabelError, ShapeError
from . import Array
from .labels import distinct, position

INTERCEPT = "intercept"


class Coding(ABC):
    @abstractmethod
    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        """Each contrast column by name, with one entry for each level."""

    def squared_divisor(self, column: Sequence[Any]) -> Any:
        """A column is divided by the root of this. Kept apart, so the columns stay rational."""
        return 1


@dataclass(frozen=True)
class Treatment(Coding):
    """An indicator for every level but the reference (by default the first)."""

    reference: object = None

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        reference = _reference(self.reference, levels, default=0)
        return {
            name: [int(level == name) for level in levels] for name in levels if name != reference
        }


@dataclass(frozen=True)
class Sum(Coding):
    """Indicators, with −1 in every column for the reference (by default the last level)."""

    reference: object = None

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        reference = _reference(self.reference, levels, default=-1)
        return {
            f"sum {name}": [(level == name) - (level == reference) for level in levels]
            for name in levels
            if name != reference
        }


@dataclass(frozen=True)
class Helmert(Coding):
    """Each level against all those before it, unscaled."""

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        size = len(levels)
        return {
            f"helmert {levels[k]}": [-1] * k + [k] + [0] * (size - k - 1) for k in range(1, size)
        }


@dataclass(frozen=True)
class Difference(Coding):
    """Backward differences: each coefficient is a level's effect less that of the one before."""

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        size = len(levels)
        return {
            f"step to {levels[k]}": [Fraction(k - size, size)] * k
            + [Fraction(k, size)] * (size - k)
            for k in range(1, size)
        }


@dataclass(frozen=True)
class Polynomial(Coding):
    """Orthonormal polynomials in equally spaced scores."""

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        polynomials = _orthogonal_polynomials(len(levels))
        return {f"degree {degree}": values for degree, values in enumerate(polynomials) if degree}

    def squared_divisor(self, column: Sequence[Any]) -> Any:
        return sum(entry * entry for entry in column)


@dataclass(frozen=True)
class Custom(Coding):
    """Your own contrasts: a row for each level and a column for each contrast, no intercept."""

    matrix: Any
    names: Sequence[str] | None = None

    def columns(self, levels: Sequence[str]) -> dict[str, Sequence[Any]]:
        matrix = np.array(self.matrix, dtype=object)
        if matrix.ndim != 2 or len(matrix) != len(levels):
            raise ShapeError(f"the contrast matrix needs {len(levels)} rows of equal length")
        width = matrix.shape[1]
        names = distinct(self.names or [f"c{k + 1}" for k in range(width)], "contrast names")
        if len(names) != width:
            raise ShapeError(f"{width} contrasts need {width} names, got {len(names)}")
        return dict(zip(names, matrix.T.tolist(), strict=True))


def named_coding(scheme: str, reference: object = None) -> Coding:
    """The coding that the specification calls `scheme`."""
    with_reference = {"treatment": Treatment, "sum": Sum}
    without: dict[str, Callable[[], Coding]] = {
        "helmert": Helmert,
        "difference": Difference,
        "polynomial": Polynomial,
    }
    position(scheme, [*with_reference, *without], "coding scheme")
    if scheme in with_reference:
        return with_reference[scheme](reference)
    if reference is not None:
        raise LabelError(f"{scheme} coding has no reference level, but {reference!r} was given")
    return without[scheme]()


@dataclass(frozen=True)
class CodingTable:
    """A row for each level, intercept first. Column k is `entries[:, k] / √squared_divisors[k]`."""

    columns: tuple[str, ...]
    entries: Array
    squared_divisors: list[Any]


@dataclass(frozen=True)
class Factor:
    """A categorical predictor: its levels in order, and how they become columns."""

    name: str
    levels: Sequence[object]
    coding: Coding = field(default_factory=Treatment)

    def __post_init__(self) -> None:
        object.__setattr__(self, "levels", distinct(self.levels, f"levels of {self.name}"))
        if len(self.levels) < 2:
            raise ShapeError(f"{self.name} needs at least 2 levels, got {len(self.levels)}")

    @property
    def labels(self) -> list[str]:
        return list(map(str, self.levels))

    def table(self) -> CodingTable:
        columns = self.coding.columns(self.labels)
        return CodingTable(
            (INTERCEPT, *(f"{self.name}[{name}]" for name in columns)),
            np.array([[1] * len(self.levels), *columns.values()], dtype=object).T,
            [1, *map(self.coding.squared_divisor, columns.values())],
        )

    def codes(self, values: Iterable[object]) -> list[int]:
        """The row of `table` for each observed value."""
        code_of = {level: code for code, level in enumerate(self.labels)}
        try:
            return [code_of[str(value)] for value in values]
        except KeyError as unknown:
            raise LabelError(
                f"unknown level {unknown} of {self.name}; the choices are {self.labels}"
            ) from None


def _reference(reference: object, levels: Sequence[str], default: int) -> str:
    return levels[default if reference is None else position(reference, levels, "reference level")]


@cache
def _orthogonal_polynomials(size: int) -> list[list[int]]:
    """The discrete Chebyshev polynomials at 0, …, size − 1. Their recurrence stays in integers."""
    centred = [2 * score - size + 1 for score in range(size)]
    values = [[1] * size, centred]
    for k in range(1, size - 1):
        values.append(
            [
                ((2 * k + 1) * x * current - k * (size**2 - k**2) * previous) // (k + 1)
                for x, current, previous in zip(centred, values[k], values[k - 1], strict=True)
            ]
        )
    return values
