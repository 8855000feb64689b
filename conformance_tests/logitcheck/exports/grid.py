"""An exported table as cells: which are labels, which are numbers, and how they were rounded."""

import csv
import io
import os
import re
from collections import Counter
from collections.abc import Collection, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from logitcheck_reference.structure import Array

from ..data.cells import number
from ..data.names import among, quoted, tidied
from ..data.sheet import Sheet
from ..errors import CannotCheck
from . import Exported

MAX_EXPORT_BYTES = 32 * 2**20
_LARGEST = 1e100
_WHOLE = re.compile(r"[-+]?\d+([.,]0)?")


class Grid:
    """The values start at row `top` and column `left`. Above and to the left are labels."""

    def __init__(self, source: Exported, what: str, categories: Collection[str]) -> None:
        self.name = str(source) if isinstance(source, str | os.PathLike) else f"the {what}"
        self.cells = _trimmed(_rows(source, self.name))
        if not self.cells:
            raise CannotCheck(f"{self.name} holds no numbers")
        self._categories = among(categories)
        self.width = len(self.cells[0])
        order = sorted(range(self.width), key=lambda at: not self._is_remarks_or_labels(at))
        self.cells = [[row[at] for at in order] for row in self.cells]
        self.top, self.left = self._corner()

    def column(self, at: int) -> list[str]:
        return [row[at] for row in self.cells[self.top :]]

    def heading(self, at: int) -> list[str]:
        return [row[at] for row in self.cells[: self.top]]

    def is_measure(self, cell: str) -> bool:
        """Whether a cell is a number that could not be a label."""
        value = _number(cell)
        labelling = value is None or np.isnan(value) or _WHOLE.fullmatch(cell)
        return not labelling and self._categories.find(cell.replace(",", ".")) is None

    def row_labels(self) -> list[list[str]]:
        """The columns of labels, without one that only numbers the rows beside the real ones."""
        columns = [self.column(at) for at in range(self.left)]
        rest = list(zip(*columns[1:], strict=True))
        numbered = columns and is_numbering(columns[0]) and len(set(rest)) == len(columns[0])
        return [filled_down(column) for column in columns[bool(numbered) :]]

    def numbers(self, columns: Sequence[int], may_lack: bool = False) -> tuple[Array, Array]:
        """These columns' values, and how far rounding may have moved each."""
        texts = [self.column(at) for at in columns]
        values = np.array([[_number(cell) for cell in each] for each in texts], float)
        for j, i in np.argwhere(~(np.abs(values) < _LARGEST)):
            if not (may_lack and np.isnan(_number(texts[j][i]) or 0)):
                place = [*self.cells[self.top + i][: self.left], *self.heading(columns[j])]
                raise CannotCheck(
                    f"{self.name} has {quoted(texts[j][i])} where an estimate should be, in row "
                    f"{i + 1} of its values ({', '.join(filter(None, place))})"
                )
        return values.T, _slack(values, texts).T

    def _is_remarks_or_labels(self, at: int) -> bool:
        """Such a column is moved to the left of the values, wherever it stands."""
        if any(self.is_measure(row[at]) for row in self.cells):
            return False
        beside_values = (row[at] for row in self.cells if any(map(self.is_measure, row)))
        return at == 0 or not self.cells[0][at] or any(_number(c) is None for c in beside_values)

    def _corner(self) -> tuple[int, int]:
        measures = [
            at for at in range(self.width) if any(self.is_measure(r[at]) for r in self.cells)
        ]
        left = measures[0] if measures else min(1, self.width - 1)
        top = 0
        while top < len(self.cells) - 1 and self._is_heading(top, left):
            top += 1
        # A baseline's column of zeros would pass for labels.
        while left and all(_number(row[left - 1]) == 0 for row in self.cells[top:]):
            if (left == 1 and self.width == 2) or (top and not self.cells[top - 1][left - 1]):
                break
            left -= 1
        return top, left

    def _is_heading(self, at: int, left: int) -> bool:
        row = self.cells[at]
        if any(map(self.is_measure, row[left:])):
            return False
        values = [_number(cell) for cell in row[left:] if cell]
        if all(value is None for value in values) or (left and not row[left - 1]):
            return at == 0 or len(values) > 1 or not (left and row[left - 1])
        return at == 0 and (any(value != 0 for value in values) or len(row[left:]) == 1)


def is_numbering(labels: Sequence[str]) -> bool:
    """Whether labels only count from 0 or 1, as 0, 1, 2 and V1, V2, V3 do."""
    digits = [
        re.sub(r"^([A-Za-z]|col\w*?|feature_?|Unnamed: )(?=\d+$)", "", each) for each in labels
    ]
    return any(digits == [str(k + start) for k in range(len(labels))] for start in (0, 1))


def filled_down(labels: Sequence[str]) -> list[str]:
    """A label that is written once for a group of rows belongs to each."""
    filled: list[str] = []
    for each in labels:
        filled.append(each or (filled[-1] if filled else ""))
    return filled


def _number(cell: str) -> float | None:
    """No software marks thousands in a coefficient, so a comma is a decimal mark."""
    return number(cell.replace(",", "."))


def _rows(source: Any, name: str) -> list[list[str]]:
    if isinstance(source, str | os.PathLike):
        return list(Sheet(Path(source), MAX_EXPORT_BYTES).rows())
    if isinstance(source, np.ndarray) and source.ndim in (1, 2):
        text = pd.DataFrame(source).to_csv(header=False, index=False)
    elif isinstance(source, pd.DataFrame | pd.Series):
        text = source.to_csv()
    else:
        raise CannotCheck(f"{name} must be a path, a data frame, a series, a vector or a matrix")
    return [list(map(tidied, row)) for row in csv.reader(io.StringIO(text))]


def _trimmed(rows: list[list[str]]) -> list[list[str]]:
    """A rectangle, without titles, notes, and empty rows or columns."""
    rows = [row for row in rows if any(row)]
    if sum(any(row[1:]) for row in rows) > len(rows) / 3:
        rows = [
            row
            for row in rows
            if any(row[1:]) or (_number(row[0]) is not None and row is not rows[0])
        ]
    if not rows:
        return []
    usual = Counter(sum(map(bool, row)) for row in rows[::-1]).most_common(1)[0][0]
    while usual > 4 and len(rows) > 1 and sum(map(bool, rows[0])) == 2 and rows[0][0]:
        rows = rows[1:]
    width = max(map(len, rows))
    if len(rows) > 1 and len(rows[0]) == len(rows[1]) - 1 and rows[1][-1] and rows[0][0]:
        # R's write.table gives the row names no heading.
        rows[0] = ["", *rows[0]]
    rows = [row + [""] * (width - len(row)) for row in rows]
    used = [at for at in range(width) if any(row[at] for row in rows)]
    return [[row[at] for at in used] for row in rows]


def _slack(values: Array, texts: Sequence[Sequence[str]]) -> Array:
    """Half a unit in the last place, by the table's decimals or by its significant digits.

    Trailing zeros are often left off, so one entry does not tell its own precision.
    """
    present = np.isfinite(values) & (values != 0)
    if not present.any():
        return np.zeros_like(values)
    shortest = [Decimal(repr(each)).normalize().as_tuple() for each in values[present].tolist()]
    decimals = max(0, *(-int(each.exponent) for each in shortest))
    digits = max(len(each.digits) for each in shortest)
    leading = np.floor(np.log10(np.abs(values), where=present, out=np.full(values.shape, -400.0)))
    slack: Array = 0.5 * 10 ** np.maximum(-decimals, leading - digits + 1)
    for at, column in enumerate(texts):
        # R prints each column with decimals of its own.
        places = {len(re.split("[.,]", cell + ".")[1]) for cell in column}
        if len(set(column)) > 1 and len(places) == 1 and 0 not in places:
            plain = not any("e" in cell.lower() for cell in column)
            slack[at] = np.maximum(slack[at], plain * 0.5 * 10.0 ** -min(places))
    return slack
