"""`logitcheck run`."""

from pathlib import Path
from typing import Annotated

import typer

from ..errors import CannotCheck
from ..files import to_json, write_whole
from ..protocol.candidate import DEFAULT_TIMEOUT, Candidate
from ..protocol.launch import Launch
from ..running.settings import DEFAULT_CASES, Settings
from .options import CandidateName, Python, Timeout


def run(
    context: typer.Context,
    candidate: CandidateName = None,
    only: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Check only this operation or requirement. Repeatable."),
    ] = None,
    cases: Annotated[
        int | None,
        typer.Option(
            metavar="N", help=f"Generated cases for a typical check. [default: {DEFAULT_CASES}]"
        ),
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", help="The seed of the generated cases.")] = 0,
    timeout: Timeout = DEFAULT_TIMEOUT,
    python: Python = None,
    strict: Annotated[bool, typer.Option("--strict", help="Fail on a missed SHOULD too.")] = False,
    json: Annotated[Path | None, typer.Option(metavar="FILE", help="Write the report.")] = None,
    html: Annotated[Path | None, typer.Option(metavar="FILE", help="Write it as a page.")] = None,
    save: Annotated[
        Path, typer.Option(metavar="FOLDER", help="Where counterexamples are saved.")
    ] = Path(".logitcheck"),
) -> None:
    """Check an implementation against the specification."""
    launch = Launch(candidate, context.meta["command"], python)
    settings = Settings(tuple(only or ()), cases, seed, strict)
    with Candidate(launch, timeout) as started:
        # Imported only now, so that the harness and the candidate load side by side.
        from ..reports.saved import save_cases
        from ..reports.terminal import Terminal
        from ..reports.text import console
        from ..running import runner
        from .progress import showing_progress

        with showing_progress() as progress:
            report = runner.run(started, settings, progress)
    terminal, saved = Terminal(console()), {}
    try:
        saved = save_cases(report.problems, launch, report.candidate.name, save)
    except CannotCheck as error:
        report.notes.append(f"The counterexamples were not saved: {error}.")
    terminal.report(report, saved)
    if json:
        write_whole(json, to_json(report))
    if html:
        from ..reports.html import page

        write_whole(html, page([report]).encode())
    raise typer.Exit(report.exit_status)
