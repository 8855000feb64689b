"""Text that is safe to print, and tables drawn with it."""

import os

from rich.cells import cell_len
from rich.console import Console
from rich.text import Text

from .report import Table


def safe(text: str) -> str:
    """Write control characters as escapes, so that no text can steer a terminal."""
    return "".join(
        each if each.isprintable() or each == "\n" else each.encode("unicode_escape").decode()
        for each in text
    )


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """A reader that has seen enough, such as `head`, must not change the exit status."""
        self.quiet = True
        os.dup2(os.open(os.devnull, os.O_WRONLY), self.file.fileno())


def console(stderr: bool = False) -> Console:
    return _Console(stderr=stderr, markup=False, highlight=False, emoji=False)


def table_lines(table: Table) -> list[Text]:
    """A wrong entry is red, and starred for where there is no colour."""
    title = Text(safe(f"{table.title}:"))
    if not table.cells:
        return [title + Text(" " + safe(table.text))]
    wrong = set(map(tuple, table.wrong))
    grid = [
        [
            Text(f"*{cell}", "bold red") if (i, j) in wrong else Text(cell)
            for j, cell in enumerate(row)
        ]
        for i, row in enumerate(table.cells)
    ]
    if len(grid) == 1 and not table.columns:
        return [title + Text(" ") + Text("  ").join(grid[0])]
    if table.columns:
        grid.insert(0, [Text(safe(name), "dim") for name in table.columns])
    if table.rows:
        names = [""] * bool(table.columns) + list(map(safe, table.rows))
        width = max(map(cell_len, names))
        for row, name in zip(grid, names, strict=True):
            row.insert(0, Text(name + " " * (width - cell_len(name)), "dim"))
    widths = [max(cell.cell_len for cell in column) for column in zip(*grid, strict=True)]
    for row in grid:
        for cell, width in zip(row, widths, strict=True):
            cell.pad_left(width - cell.cell_len + 2)
    return [title, *map(Text().join, grid)]
