"""What the commands that read a data file have in common."""

import csv
import gc
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CannotCheck

Data = Annotated[Path, typer.Argument(metavar="DATA", help="A CSV or other delimited file.")]
Formula = Annotated[
    str, typer.Option(metavar="TEXT", help="Such as 'y ~ x * f', or 'cbind(a, b, c) ~ x'.")
]
Weights = Annotated[str | None, typer.Option(metavar="COLUMN", help="Frequency weights.")]
Baseline = Annotated[
    str | None, typer.Option(metavar="CATEGORY", help="The baseline. [default: the first]")
]
Logits = Annotated[
    list[str] | None,
    typer.Option(metavar="'CATEGORY ~ TERMS'", help="A formula for one logit. Repeatable."),
]
Orders = Annotated[
    list[str] | None,
    typer.Option(metavar="COLUMN=A,B,C", help="The order of levels or categories. Repeatable."),
]
Decimal = Annotated[
    str | None,
    typer.Option(metavar="MARK", help="The data's decimal mark, where a file leaves it in doubt."),
]
Covariance = Annotated[Path | None, typer.Option(metavar="FILE", help="An exported covariance.")]


@contextmanager
def loading() -> Iterator[None]:
    """Libraries make no garbage as they load, and searching them for it takes a fifth of a run."""
    gc.disable()
    yield
    gc.freeze()
    gc.enable()


def settings(given: Iterable[str] | None, option: str, sign: str = "=") -> dict[str, str]:
    """Each of a repeated option, as a name and its value."""
    found: dict[str, str] = {}
    for text in given or ():
        name, _, value = map(str.strip, text.partition(sign))
        if not (name and value):
            raise CannotCheck(f"{option} {text!r} needs a name, then {sign}, then a value")
        if name in found:
            raise CannotCheck(f"{option} is given twice for {name}")
        found[name] = value
    return found


def items(text: str) -> list[str]:
    """A list with commas, in which an item that holds one is quoted."""
    return [
        item.strip() for row in csv.reader(text.splitlines(), skipinitialspace=True) for item in row
    ]


def orders(given: Iterable[str] | None) -> dict[str, list[str]]:
    return {name: items(levels) for name, levels in settings(given, "--order").items()}
