"""`logitcheck run`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from .options import CandidateName, Cases, Only, Python, Seed, Timeout

_SCRATCH = Path(".logitcheck")


def _path(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def run(
    context: typer.Context,
    candidate: CandidateName = None,
    only: Only = None,
    cases: Cases = None,
    seed: Seed = None,
    timeout: Timeout = None,
    python: Python = None,
    strict: Annotated[bool | None, typer.Option(help="Fail on a missed SHOULD too.")] = None,
    known: Annotated[Path | None, _path("FILE", "Accept the failures listed there.")] = None,
    update_known: Annotated[
        bool, typer.Option("--update-known", help="Make that list agree with this run.")
    ] = False,
    saved: Annotated[
        Path | None, _path("FOLDER", "Keep counterexamples there, and ask them first.")
    ] = None,
    answers: Annotated[Path | None, _path("FILE", "Judge replies made elsewhere.")] = None,
    vectors: Annotated[Path | None, _path("FOLDER", "The vectors that they answer.")] = None,
    json: Annotated[Path | None, _path("FILE", "Write the report.")] = None,
    junit: Annotated[Path | None, _path("FILE", "Write it as JUnit XML.")] = None,
    html: Annotated[Path | None, _path("FILE", "Write it as a page.")] = None,
) -> None:
    """Check an implementation against the specification.

    Defaults come from [tool.logitcheck] in the nearest pyproject.toml.
    """
    from ..regression.options import read_options
    from ..regression.session import Session

    given = context.params | {"only": only or None, "command": context.meta["command"] or None}
    with Session(read_options(given)) as session:
        from ..reports.terminal import Terminal
        from ..reports.text import console
        from .progress import showing_progress

        with showing_progress() as progress:
            report = session.run(progress=progress)
    if not session.options.saved:
        session.save(report, _SCRATCH)
    Terminal(console()).report(report)
    session.write(report)
    raise typer.Exit(report.exit_status)
