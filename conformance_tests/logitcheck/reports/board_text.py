"""The scoreboard in a terminal, and as Markdown."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence

from rich.cells import cell_len
from rich.text import Text

from .board import LEGEND, Board, Cell, Row, tested
from .terminal import STYLES, Terminal, describe_candidate
from .text import safe


def _digits(cell: Cell) -> str:
    return "" if cell.digits is None else f"{cell.digits:.0f}"


def _sections(board: Board) -> list[tuple[str, list[Row], Callable[[Cell], str]]]:
    return [
        (
            "Operations: the worst verdict, and the requirements passed",
            board.operations,
            lambda c: c.summary,
        ),
        (
            "Correct digits in the worst answer to a requirement that passed",
            tested(board.operations),
            _digits,
        ),
        ("Requirements that were tested", tested(board.requirements), lambda c: c.symbol),
    ]


def _failures(board: Board) -> Iterator[list[str]]:
    for name, report in zip(board.names, board.reports, strict=True):
        for problem in report.problems:
            if problem.verdict != "warn":
                yield [name, ", ".join(problem.requirements), problem.diagnosis or "not named"]


def print_board(board: Board, terminal: Terminal) -> None:
    for report in board.reports:
        terminal.say(
            f"{describe_candidate(report.candidate)}: {report.status}, {report.cases:,} cases"
        )
    names = [" ".join(safe(name).split()) for name in board.names]
    for heading, rows, show in _sections(board):
        terminal.say(f"\n{heading}", style="bold")
        first = max((cell_len(safe(row.name)) for row in rows), default=0)
        widths = [
            max([cell_len(name), *(len(show(r.cells[at])) for r in rows)])
            for at, name in enumerate(names)
        ]
        lines = [[Text(), *map(Text, names)]]
        lines += [
            [Text(safe(r.name)), *(Text(show(c), STYLES[c.verdict]) for c in r.cells)] for r in rows
        ]
        for line in lines:
            for cell, width in zip(line, [first, *widths], strict=True):
                cell.align("left", width + 2)
            joined = Text().join(line)
            joined.rstrip()
            terminal.verbatim(joined)
    terminal.say(f"\n{LEGEND}", style="dim")
    for name, broken, diagnosis in _failures(board):
        terminal.say(f"{name} fails {broken}: {diagnosis}")


def markdown(board: Board) -> str:
    candidates = (
        [
            describe_candidate(report.candidate),
            report.status,
            f"{report.cases:,}",
            str(report.unsupported),
        ]
        for report in board.reports
    )
    parts = [_table(["Candidate", "Status", "Cases judged", "Unsupported"], candidates), LEGEND]
    if failures := list(_failures(board)):
        parts += ["### Failures", _table(["Candidate", "Requirements", "Diagnosis"], failures)]
    for heading, rows, show in _sections(board):
        lines = ([row.name, *map(show, row.cells)] for row in rows)
        parts += [f"### {heading}", _table(["", *board.names], lines)]
    return "\n\n".join(parts) + "\n"


def _table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    first, *others = ("| " + " | ".join(map(escaped, row)) + " |" for row in (header, *rows))
    return "\n".join([first, "|---" * len(header) + "|", *others])


def escaped(text: str) -> str:
    """Text that stays text in Markdown, on one line."""
    return re.sub(
        r"[\\`*\[\]<>|&$#]|(?<!\w)_|_(?!\w)|~(?=.)", r"\\\g<0>", " ".join(safe(text).split())
    )
