"""What the commands that start a candidate have in common."""

import math
from typing import Annotated, Any

import typer
from typer.core import TyperCommand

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


def _positive(seconds: float) -> float:
    if not 0 < seconds < math.inf:
        raise typer.BadParameter("it must be a positive number of seconds")
    return seconds


Timeout = Annotated[
    float, typer.Option(metavar="SECONDS", callback=_positive, help="The time for one answer.")
]


class WithCommand(TyperCommand):
    """Keeps all that follows `--` apart, in `context.meta["command"]`."""

    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        cut = args.index("--") if "--" in args else len(args)
        ctx.meta["command"] = tuple(args[cut + 1 :])
        return super().parse_args(ctx, args[:cut])
