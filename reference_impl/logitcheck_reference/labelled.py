"""A vector or matrix that travels with its labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Generic, NamedTuple, TypeVar

import numpy as np

from .errors import LabelError
from .structure import Array
from .structure.layout import RowOrder

Values = TypeVar("Values")
_ROWS_PRINTED = 40


class Coefficient(NamedTuple):
    logit: str
    column: str

    def __str__(self) -> str:
        return f"{self.logit}:{self.column}"


class Row(NamedTuple):
    observation: int
    """Counted from 1."""
    logit: str

    def __str__(self) -> str:
        return f"({self.observation}, {self.logit})"


@dataclass(frozen=True)
class StackedRows(Sequence[Row]):
    """The rows of a stacked design, made on demand because there may be millions."""

    n: int
    logits: Sequence[str]
    order: RowOrder

    def __len__(self) -> int:
        return self.n * len(self.logits)

    def __getitem__(self, at: Any) -> Any:
        if isinstance(at, slice):
            return [self[each] for each in range(len(self))[at]]
        at = range(len(self))[at]
        if self.order == "logit":
            logit, observation = divmod(at, self.n)
        else:
            observation, logit = divmod(at, len(self.logits))
        return Row(observation + 1, self.logits[logit])


@dataclass(frozen=True, eq=False, repr=False)
class Labelled(Generic[Values]):
    """`values` is a sympy matrix, a NumPy array or a sparse array. A vector has no `columns`."""

    values: Values
    rows: Sequence[Any]
    columns: Sequence[Any] | None = None

    def at(self, row: Any, column: Any = None) -> Any:
        """The entry with these labels."""
        values: Any = self.values
        if self.columns is None:
            return values[_index(self.rows, row)]
        return values[_index(self.rows, row), _index(self.columns, column)]

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Array:
        array = _dense(self.values, dtype)
        return array.reshape(-1) if self.columns is None else array

    def __repr__(self) -> str:
        values: Any = self.values
        count = min(len(self.rows), _ROWS_PRINTED)
        body = _dense(values[:count] if self.columns is None else values[:count, :])
        lines = [
            [str(label), *map(format_entry, np.atleast_1d(entries))]
            for label, entries in zip(self.rows[:count], body, strict=True)
        ]
        if self.columns is not None:
            lines.insert(0, ["", *map(str, self.columns)])
        more = f"\n… {len(self.rows) - count} more rows" if count < len(self.rows) else ""
        return align(lines) + more


def between_designs(values: Values, source: Any, target: Any, width: int) -> Labelled[Values]:
    """Label A by the columns of its two designs, or by number where they have none."""
    numbered = range(1, width + 1)
    rows, columns = (list(getattr(design, "columns", numbered)) for design in (source, target))
    return Labelled(values, rows, columns)


def format_entry(entry: Any) -> str:
    return f"{entry + 0:.6g}" if isinstance(entry, float) else str(entry)


def align(lines: Sequence[Sequence[str]]) -> str:
    """A plain-text table, with the first column to the left and the others to the right."""
    first, *widths = [max(map(len, column)) for column in zip(*lines, strict=True)]
    return "\n".join(
        "  ".join([label.ljust(first), *map(str.rjust, cells, widths)]) for label, *cells in lines
    )


def _dense(values: Any, dtype: Any = None) -> Array:
    return np.array(values.toarray() if hasattr(values, "toarray") else values, dtype)


def _index(labels: Sequence[Any], label: Any) -> int:
    try:
        return labels.index(label)
    except ValueError:
        raise LabelError(f"unknown label {label!r}; the first are {list(labels[:5])}") from None
