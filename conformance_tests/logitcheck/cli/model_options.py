"""What the commands that read a data file have in common."""

import csv
import gc
import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CannotCheck

_LARGE_BYTES = 32 * 2**20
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


@contextmanager
def showing_work(data: Path) -> Iterator[Callable[[str, int, int], None]]:
    """The usual progress. For a large file, a log also gets a line for each quarter."""
    from .progress import showing_progress

    is_large = os.path.isfile(data) and os.path.getsize(data) > _LARGE_BYTES
    logged = set()

    def told(doing: str, done: int, total: int) -> None:
        quarter = doing, 4 * done // total
        if is_large and quarter not in logged and not sys.stderr.isatty():
            logged.add(quarter)
            print(f"{doing}: {done / total:.0%}", file=sys.stderr)
        progress(doing, done, total)

    with showing_progress() as progress:
        yield told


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
