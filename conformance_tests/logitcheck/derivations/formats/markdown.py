"""Markdown with TeX mathematics, as GitHub, Jupyter and pandoc read it."""

import re
from collections.abc import Iterator, Sequence

from ...reports.board_text import escaped
from ..document import Document, Grid, Math, Side, Value
from .latex import math, prose
from .text import drawn, lines_of

_PLAIN = re.compile(r"(?:[^\W_]|[ .,:()\[\]+-])*")


def render(document: Document, depth: int = 1) -> str:
    parts = [f"{'#' * depth} {escaped(document.title)}"]
    for section in document.sections:
        if len(document.sections) > 1:
            parts.append(f"{'#' * (depth + 1)} {escaped(section.title)}")
        for step in section.steps:
            parts.append(prose(step.sentence, _words, str))
            parts += map(_equation, step.equations)
    return "\n\n".join(parts) + "\n"


def _words(text: str) -> str:
    return (
        " " * text.startswith(" ")
        + escaped(text)
        + " " * (text.endswith(" ") and not text.isspace())
    )


def _equation(equation: Sequence[Side]) -> str:
    # The renderers disagree on how to escape text within mathematics, so an odd label goes in code.
    if not all(map(_PLAIN.fullmatch, _labels(equation))):
        return "\n".join(f"    {line}" for line in drawn(equation).splitlines())
    return "\n\n".join(f"$$\n{math(line, str)}\n$$" for line in lines_of(equation))


def _labels(equation: Sequence[Side]) -> Iterator[str]:
    for atom in (atom for side in equation for atom in side.atoms):
        if isinstance(atom, Math):
            yield atom.subscript
            continue
        values: list[Value] = (
            [each for row in atom.entries for each in row] if isinstance(atom, Grid) else [atom]
        )
        yield from (value.latex for value in values if r"\textit" in value.latex)
        yield from [*atom.rows, *atom.columns] if isinstance(atom, Grid) else ()
