"""Plain text, with matrices drawn in box characters."""

import textwrap
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from rich.cells import cell_len

from ...reports.text import safe
from ..document import Atom, Document, Grid, Math, Side, Value, Words

WIDTH = 96
OPERATORS = ("=", "≈", "+", "−")


class _Box(NamedTuple):
    lines: list[str]
    axis: int
    """The line that stands level with the equals sign."""

    @property
    def width(self) -> int:
        return max(map(cell_len, self.lines))


def render(document: Document) -> str:
    title = one_line(document.title)
    parts = [f"{title}\n{'=' * cell_len(title)}"]
    for section in document.sections:
        if len(document.sections) > 1:
            parts.append(f"{section.title}\n{'-' * len(section.title)}")
        for step in section.steps:
            parts.append(textwrap.fill(one_line("".join(map(inline, step.sentence))), WIDTH))
            parts += [textwrap.indent(drawn(equation), "    ") for equation in step.equations]
    return "\n\n".join(parts) + "\n"


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n")


def inline(atom: Words | Math | Value) -> str:
    subscript = atom.subscript if isinstance(atom, Math) else ""
    if not subscript:
        return one_line(atom.text)
    return one_line(
        f"{atom.text}_{subscript}" if subscript.isalnum() else f"{atom.text}[{subscript}]"
    )


def lines_of(equation: Sequence[Side]) -> list[list[Side]]:
    """The sides, broken into lines of a readable length. Every format breaks them so."""
    lines, used = [[equation[0]]], _box(equation[0]).width
    for side in equation[1:]:
        width = _box(side).width
        if used + width > WIDTH and used > WIDTH / 4:
            lines.append([])
            used = 0
        lines[-1].append(side)
        used += width
    return lines


def drawn(equation: Sequence[Side]) -> str:
    boxes = [_joined(list(map(_box, line))) for line in lines_of(equation)]
    gap = "\n\n" if any(len(box.lines) > 1 for box in boxes) else "\n"
    return gap.join(
        textwrap.fill(
            box.lines[0].strip(),
            WIDTH,
            subsequent_indent="    ",
            break_long_words=False,
            break_on_hyphens=False,
        )
        if len(box.lines) == 1
        else "\n".join(line.rstrip() for line in box.lines)
        for box in boxes
    )


def _box(side: Side) -> _Box:
    atoms: list[Atom] = [Math(side.relation)] * bool(side.relation) + side.atoms
    return _joined([_grid(atom) if isinstance(atom, Grid) else _word(atom) for atom in atoms])


def _word(atom: Math | Value) -> _Box:
    return _Box([f" {atom.text} " if atom.text in OPERATORS else inline(atom)], 0)


def _joined(boxes: Sequence[_Box]) -> _Box:
    above = max(box.axis for box in boxes)
    height = above + max(len(box.lines) - box.axis for box in boxes)
    lines = [""] * height
    for box in boxes:
        own, width = [""] * (above - box.axis) + box.lines + [""] * height, box.width
        lines = [line + _left(part, width) for line, part in zip(lines, own, strict=False)]
    return _Box(lines, above)


def _left(text: str, width: int) -> str:
    return text + " " * (width - cell_len(text))


def _grid(grid: Grid) -> _Box:
    table = [[inline(entry) for entry in row] for row in grid.entries]
    heads = list(map(one_line, grid.columns))
    widths = [
        max(map(cell_len, column)) for column in zip(*[heads] * bool(heads), *table, strict=True)
    ]

    def cells(texts: Sequence[str], rule: str, gap: str = "  ") -> str:
        parts = []
        for at, (text, width) in enumerate(zip(texts, widths, strict=True)):
            parts += [
                rule if at in grid.column_rules else gap * bool(at),
                " " * (width - cell_len(text)),
                text,
            ]
        return "".join(parts)

    def body() -> Iterator[tuple[str, str]]:
        for at, row in enumerate(table):
            if at in grid.row_rules:
                yield "", cells(["─" * width for width in widths], "─┼─", "──")
            yield one_line(grid.rows[at]) if grid.rows else "", cells(row, " │ ")

    rows = list(body())
    margin = max(cell_len(label) for label, _ in rows) + bool(grid.rows)
    ends = ["[]"] if len(rows) == 1 else ["⎡⎤", *["⎢⎥"] * (len(rows) - 2), "⎣⎦"]
    lines = [
        f"{_left(label, margin)}{end[0]} {text} {end[1]}"
        for (label, text), end in zip(rows, ends, strict=True)
    ]
    header = [" " * (margin + 2) + cells(heads, "   ")] if heads else []
    return _Box(header + lines, len(header) + (len(lines) - 1) // 2)
