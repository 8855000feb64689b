"""Named columns, from a file or from a data frame."""

import os
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import islice
from pathlib import Path

import pandas as pd

from ..errors import CannotCheck
from .cells import MISSING, number, typed
from .names import among, quoted, tidied
from .sheet import Sheet, decimal_marks

Source = pd.DataFrame | str | os.PathLike[str]
Progress = Callable[[str, int, int], object]
"""Told what is being done, how much of it is done, and how much there is."""

MAX_DATA_BYTES = 2**30
_TITLE_ROWS, _SAMPLED_ROWS, _CHUNK_CELLS = 30, 300, 10**6


def quietly(doing: str, done: int, total: int) -> None:
    """The progress of those who do not want to see it."""


class FrameTable:
    def __init__(self, frame: pd.DataFrame, name: str) -> None:
        self._frame, self.name = frame, name
        self.header = [tidied(str(column)) for column in frame.columns]

    def read(
        self, names: list[str], labels: Collection[str], progress: Progress = quietly
    ) -> pd.DataFrame:
        """These columns, typed, and indexed by row number. Those in `labels` are never numbers."""
        cells = self._frame.iloc[:, _positions(self, names)].set_axis(names, axis=1)
        return _typed(self, cells.set_axis(range(1, len(cells) + 1)), labels, ".")


class FileTable:
    """The header is the row near the top that has the most of the `expected` names."""

    def __init__(self, path: Path, expected: Collection[str], decimal: str | None) -> None:
        if decimal not in (None, ".", ","):
            raise CannotCheck(f"the decimal mark must be . or , and not {quoted(str(decimal))}")
        self.name, self._decimal = str(path), decimal
        self._sheet = Sheet(path, MAX_DATA_BYTES)
        top, wanted = list(islice(self._sheet.rows(), _SAMPLED_ROWS)), among(expected)

        def likeness(at: int) -> tuple[int, int]:
            return len(set(map(wanted.find, top[at])) - {None}), sum(map(bool, top[at]))

        self._skipped = 1 + max(range(min(len(top), _TITLE_ROWS)), key=likeness)
        self.header = top[self._skipped - 1]
        self._sample = [row for row in top[self._skipped :] if any(row)]
        if self._sample and all(len(row) == len(self.header) + 1 for row in self._sample):
            # R's write.table gives the row names no heading. Some programs end on a separator.
            has_row_names = any(row[-1] for row in self._sample)
            self.header = ["", *self.header] if has_row_names else [*self.header, ""]

    def read(
        self, names: list[str], labels: Collection[str], progress: Progress = quietly
    ) -> pd.DataFrame:
        """As `FrameTable.read`. Rows are numbered as a spreadsheet shows them."""
        positions = dict(zip(_positions(self, names), names, strict=True))
        sampled = {at: [row[at] for row in self._sample if at < len(row)] for at in positions}
        decimal = self._decimal or self._decimal_mark(
            [cell for at, name in positions.items() if name not in labels for cell in sampled[at]]
        )
        textual = [
            at
            for at, name in positions.items()
            if name in labels or any(number(cell, decimal) is None for cell in sampled[at][:20])
        ]
        try:
            cells = pd.concat(self._chunks(list(positions), textual, decimal, progress))
        except pd.errors.ParserError as error:
            self._require_rectangular()
            raise CannotCheck(f"{self.name} is not a table: {error}") from None
        cells = cells.set_axis(names, axis=1).set_axis(cells.index + self._skipped + 1)
        if all(cells[name].dtype == object for name in names):
            again = (cells == pd.Series(names, names)).all(axis=1)
            if again.any():
                raise CannotCheck(f"row {again.idxmax()} of {self.name} repeats the header")
        return _typed(self, cells, labels, decimal)

    def _decimal_mark(self, cells: list[str]) -> str:
        certain, doubtful = decimal_marks(cells)
        if not certain and doubtful and ("," in doubtful or self._sheet.separator == ";"):
            raise CannotCheck(
                f"the mark in {doubtful} in {self.name} could be decimal or mark thousands. "
                "Name the decimal mark with --decimal, and remove any marks for thousands"
            )
        return "," if certain == {","} else "."

    def _chunks(
        self, positions: list[int], textual: list[int], decimal: str, progress: Progress
    ) -> Iterator[pd.DataFrame]:
        sheet, width, suspect = self._sheet, len(self.header), False
        if not self._sample:
            raise CannotCheck(f"{self.name} has no rows below its header")
        if any(len(row) != width for row in self._sample):
            self._require_rectangular()
        last = max(at for at, name in enumerate(self.header) if name)
        spare = max(width, *map(len, self._sample))
        with sheet.reading(), sheet.path.open("rb") as file:
            for chunk in pd.read_csv(
                file,
                encoding=sheet.encoding,
                skiprows=self._skipped,
                names=range(spare + 1),
                dtype=dict.fromkeys(textual, object),
                decimal=decimal,
                na_values=MISSING,
                keep_default_na=False,
                skip_blank_lines=False,
                low_memory=False,
                chunksize=1 + _CHUNK_CELLS // width,
                **sheet.dialect,
            ):
                filled = chunk.notna()
                kept = filled.any(axis=1)
                # pandas pads a short row, and would so shift its cells unseen.
                suspect |= bool(
                    (kept & ~filled[last]).any() or filled.iloc[:, width:].any(axis=None)
                )
                progress("reading", file.tell(), sheet.size)
                yield chunk.loc[kept, positions]
        if suspect:
            self._require_rectangular()

    def _require_rectangular(self) -> None:
        width = 1 + max(at for at, name in enumerate(self.header) if name)
        for at, row in enumerate(
            islice(self._sheet.rows(), self._skipped, None), self._skipped + 1
        ):
            if any(row) and (len(row) < width or any(row[len(self.header) :])):
                raise CannotCheck(
                    f"the header of {self.name} has {width} cells, but row {at} has {len(row)}: "
                    f"{quoted(self._sheet.separator.join(row))}"
                )


Table = FrameTable | FileTable


def open_table(
    source: Source, name: str, expected: Collection[str], decimal: str | None = None
) -> Table:
    if isinstance(source, pd.DataFrame):
        return FrameTable(source, name)
    if not isinstance(source, str | os.PathLike):
        raise CannotCheck(f"{name} must be a data frame or a path, not {type(source).__name__}")
    return FileTable(Path(source), expected, decimal)


def _positions(table: Table, names: Sequence[str]) -> list[int]:
    times = Counter(table.header)
    for name in names:
        if times[name] > 1:
            raise CannotCheck(f"{table.name} has {times[name]} columns named {quoted(name)}")
    return [table.header.index(name) for name in names]


def _typed(
    table: Table, cells: pd.DataFrame, labels: Collection[str], decimal: str
) -> pd.DataFrame:
    if cells.empty:
        raise CannotCheck(f"{table.name} has no rows")
    columns = {name: typed(cells[name], table.name, name in labels, decimal) for name in cells}
    return pd.DataFrame(columns, copy=False)
