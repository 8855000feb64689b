"""The command line. Each command imports what it needs when it runs, so `--help` is quick."""

import signal
import sys
from typing import Annotated

import typer

from ..errors import CannotCheck
from .audit import audit
from .compare import compare
from .example import example
from .explain import explain
from .new import new
from .options import WithCommand
from .pairs import pairs
from .prove import prove
from .replay import replay
from .run import run
from .vectors import vectors

app = typer.Typer(
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command(cls=WithCommand)(run)
app.command(cls=WithCommand)(replay)
for command in (explain, new, vectors, compare, example, prove, pairs, audit):
    app.command()(command)


def _show_version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        print(f"logitcheck {version('logitcheck')}")
        raise typer.Exit


@app.callback()
def _top(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """A conformance suite for baseline-category multinomial logit models.

    Exit status: 0 conforms, 1 does not conform, 2 could not be checked.
    """


def main() -> None:
    for name in ("SIGTERM", "SIGHUP"):
        # Unwinding, where the default would stop dead, is what ends the candidate's process.
        if hasattr(signal, name):
            signal.signal(getattr(signal, name), lambda number, _: sys.exit(128 + number))
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    try:
        app(prog_name="logitcheck")
    except CannotCheck as error:
        from ..reports.text import safe

        print(f"logitcheck: {safe(str(error))}", file=sys.stderr)
        sys.exit(2)
