"""`logitcheck compare`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

import typer

from ..files import require_apart, write_whole
from ..protocol.launch import bundled


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    html = "html"


def compare(
    files: Annotated[list[Path], typer.Argument(metavar="REPORT...", help="From `run --json`.")],
    format: Annotated[Format, typer.Option(help="What to print.")] = Format.text,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Also write the page.")] = None,
    markdown: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Also write Markdown.")
    ] = None,
) -> None:
    """Set saved reports side by side.

    Two reports are read as OLD and NEW, unless they are of two different bundled libraries. Then
    what changed is shown, and the exit status is 1 if anything got worse.
    """
    from ..reports import board_text, changes
    from ..reports.board import Board
    from ..reports.html import page
    from ..reports.report import load_report
    from ..reports.terminal import Terminal, describe_candidate
    from ..reports.text import console

    require_apart([html, markdown], files)
    reports = list(map(load_report, files))
    board, terminal = Board(reports), Terminal(console())
    if html:
        write_whole(html, page(reports).encode())
    if markdown:
        write_whole(markdown, board_text.markdown(board).encode())
    names = {report.candidate.name for report in reports}
    old_and_new = len(reports) == 2 and not (len(names) == 2 and names <= bundled().keys())
    found = changes.changes(*reports) if old_and_new else {}
    regressed = any(kind in changes.REGRESSIONS for kind in found)
    if format is not Format.text:
        print(page(reports) if format is Format.html else board_text.markdown(board), end="")
    elif not old_and_new:
        board_text.print_board(board, terminal)
    else:
        for age, report in zip(("Old", "New"), reports, strict=True):
            terminal.say(f"{age}: {describe_candidate(report.candidate)}: {report.status}")
        for kind, lines in found.items():
            terminal.say(f"\n{kind}", style="bold")
            terminal.verbatim("\n".join(lines), 2)
        if not changes.same_cases(*reports):
            terminal.say("\nThe two runs asked different cases, so digits were not compared.")
        terminal.say(
            "\nSomething regressed." if regressed else "\nNothing regressed.", style="bold"
        )
    raise typer.Exit(int(regressed))
