"""`logitcheck new`."""

import shlex
from enum import StrEnum
from importlib.resources import files
from pathlib import Path
from typing import Annotated

import typer

from ..errors import CannotCheck
from ..files import write_whole


class Language(StrEnum):
    python = "python"
    r = "r"
    javascript = "javascript"


_SUFFIXES = {Language.python: ".py", Language.r: ".R", Language.javascript: ".js"}
_RUNNERS = {Language.python: [], Language.r: ["--", "Rscript"], Language.javascript: ["--", "node"]}


def new(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="By default adapter.py, .R or .js.")
    ] = None,
    language: Annotated[
        Language | None, typer.Option(case_sensitive=False, help="By default, as FILE ends.")
    ] = None,
) -> None:
    """Write a working adapter to start from, in Python, R or JavaScript."""
    file = file or Path("adapter" + _SUFFIXES[language or Language.python])
    by_suffix = {suffix.lower(): each for each, suffix in _SUFFIXES.items()}.get(
        file.suffix.lower()
    )
    if not by_suffix or language not in (None, by_suffix):
        wanted = _SUFFIXES[language] if language else " or ".join(_SUFFIXES.values())
        raise CannotCheck(f"the name of the file must end in {wanted}")
    if file.exists():
        raise CannotCheck(f"{file} already exists")
    package, starter = files("logitcheck"), "adapter" + _SUFFIXES[by_suffix]
    protocol = (package / "adapters" / "_protocol.R").read_text("utf-8")
    text = (package / "starters" / starter).read_text("utf-8").replace("# PROTOCOL", protocol)
    write_whole(file, text.encode())
    command = shlex.join(["logitcheck", "run", *_RUNNERS[by_suffix], str(file)])
    print(f"Wrote {file}. Check it with: {command}")
