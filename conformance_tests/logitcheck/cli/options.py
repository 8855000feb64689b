"""Options that several commands have."""

import math
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

from ..protocol.candidate import DEFAULT_TIMEOUT
from ..running.settings import DEFAULT_CASES

CandidateName = Annotated[
    str | None,
    typer.Argument(
        metavar="[CANDIDATE | -- COMMAND...]",
        help="A bundled adapter, a .py file or a module; or, after --, any program.",
        show_default=False,
    ),
]
Python = Annotated[
    str | None, typer.Option(metavar="PATH", help="The interpreter for a Python candidate.")
]
Only = Annotated[
    list[str] | None,
    typer.Option(metavar="ID", help="Only this operation or requirement. Repeatable."),
]
Cases = Annotated[
    int | None,
    typer.Option(
        metavar="N", help=f"Generated cases for a typical check.  [default: {DEFAULT_CASES}]"
    ),
]
Seed = Annotated[
    int | None, typer.Option(metavar="N", help="The seed of the generated cases.  [default: 0]")
]


def _positive(seconds: float | None) -> float | None:
    if seconds is not None and not 0 < seconds < math.inf:
        raise typer.BadParameter("it must be a positive number of seconds")
    return seconds


Timeout = Annotated[
    float | None,
    typer.Option(
        metavar="SECONDS",
        callback=_positive,
        help=f"The time for one answer.  [default: {DEFAULT_TIMEOUT:g}]",
    ),
]


class WithCommand(TyperCommand):
    """Keeps all that follows `--` apart, in `context.meta["command"]`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = tuple(args[cut + 1 :])
        return super().parse_args(ctx, args[:cut])
