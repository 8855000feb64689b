"""`logitcheck example`."""

import csv
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

import typer

from ..files import require_apart, write_whole
from ..specification import examples


class Format(StrEnum):
    text = "text"
    markdown = "markdown"
    latex = "latex"
    html = "html"
    json = "json"


_SUFFIXES = {
    ".md": Format.markdown,
    ".tex": Format.latex,
    ".html": Format.html,
    ".json": Format.json,
}


def _items(text: str) -> list[str]:
    return [item.strip() for item in next(csv.reader([text], skipinitialspace=True), [])]


def _labels(text: str) -> int | list[str]:
    return int(text) if text.isdecimal() else _items(text)


def _sizes(text: str) -> int | list[int]:
    return int(text) if text.isdecimal() else list(map(int, _items(text)))


def _matrix(text: str) -> list[list[str]]:
    return list(map(_items, text.split(";")))


def _per_logit(text: str) -> Any:
    return _matrix(text) if ";" in text else _items(text)


def _scheme(text: str) -> Any:
    return _matrix(text) if ";" in text else text


def _option(parser: Any, metavar: str, help: str, *names: str) -> Any:
    return typer.Option(*names, parser=parser, metavar=metavar, help=help)


def example(
    context: typer.Context,
    name: Annotated[
        str | None, typer.Argument(metavar="[NAME | FILE]", help="A named example, or a TOML file.")
    ] = None,
    list_names: Annotated[
        bool, typer.Option("--list", help="List the examples and topics.")
    ] = False,
    format: Annotated[
        Format | None, typer.Option(case_sensitive=False, help="By default text, or as FILE ends.")
    ] = None,
    output: Annotated[
        Path | None, typer.Option("--output", "-o", metavar="FILE", help="Write there.")
    ] = None,
    seed: Annotated[
        int | None, typer.Option(metavar="N", help="A fresh exercise, with its key.")
    ] = None,
    topic: Annotated[
        list[str] | None, typer.Option(metavar="TOPIC", help="What to derive. Repeatable.")
    ] = None,
    categories: Annotated[
        Any, _option(_labels, "K|LIST", "How many, or their labels.", "--categories", "-K")
    ] = None,
    baseline: Annotated[
        str | None, typer.Option(metavar="LABEL", help="By default the last.")
    ] = None,
    n: Annotated[int | None, typer.Option("--n", "-n", metavar="N", help="Observations.")] = None,
    widths: Annotated[Any, _option(_sizes, "Q|LIST", "Columns in every logit, or in each.")] = None,
    columns: Annotated[
        Any, _option(_items, "LIST", "Names of the columns that the logits share.")
    ] = None,
    block: Annotated[
        list[str] | None,
        typer.Option(metavar="MATRIX", help="One for all logits, or one for each."),
    ] = None,
    rows: Annotated[
        str | None, typer.Option(metavar="logit|observation", help="The row order.")
    ] = None,
    totals: Annotated[Any, _option(_items, "LIST", "Trials in each row.")] = None,
    parameters: Annotated[
        Any, _option(_matrix, "MATRIX", "Each logit's names; equal ones are shared.")
    ] = None,
    coefficients: Annotated[Any, _option(_items, "LIST", "Stacked by logit.")] = None,
    covariance: Annotated[Any, _option(_matrix, "MATRIX", "Of the coefficients.")] = None,
    levels: Annotated[Any, _option(_labels, "L|LIST", "A factor's levels.")] = None,
    values: Annotated[Any, _option(_items, "LIST", "The observed levels.")] = None,
    scheme: Annotated[Any, _option(_scheme, "NAME|MATRIX", "The factor's coding.")] = None,
    reference: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Its reference level.")
    ] = None,
    to_scheme: Annotated[Any, _option(_scheme, "NAME|MATRIX", "A second coding.")] = None,
    to_reference: Annotated[
        str | None, typer.Option(metavar="LABEL", help="Its reference level.")
    ] = None,
    new_baseline: Annotated[
        str | None, typer.Option(metavar="LABEL", help="For `baseline`.")
    ] = None,
    a: Annotated[
        str | None, typer.Option("--a", metavar="LABEL", help="Compare this category")
    ] = None,
    b: Annotated[str | None, typer.Option("--b", metavar="LABEL", help="with this one,")] = None,
    point: Annotated[
        Any, _option(_per_logit, "LIST|MATRIX", "at this design vector, or one for each logit.")
    ] = None,
    versus: Annotated[
        Any, _option(_per_logit, "LIST|MATRIX", "A second point, for an odds ratio.")
    ] = None,
    level: Annotated[
        str | None, typer.Option(metavar="NUMBER", help="The confidence level.")
    ] = None,
    counts: Annotated[
        Any, _option(_matrix, "MATRIX", "A row for each group, for `saturated`.")
    ] = None,
) -> None:
    """Derive an exact worked example: a named one, your own, or a fresh exercise.

    A LIST is like 1,x,3/8 and a MATRIX like '1,0;1,2'. An entry is a number or the name of a
    symbol, and whatever you leave out becomes symbols.
    """
    own = ("name", "list_names", "format", "output", "seed", "block")
    setting = {k: v for k, v in context.params.items() if k not in own and v not in (None, (), [])}
    if block:
        setting["blocks"] = _matrix(block[0]) if len(block) == 1 else list(map(_matrix, block))
    if list_names or not (name or setting or seed is not None):
        return _list()
    from ..derivations import example as derive

    require_apart([output], [name if name and name not in examples() else None])
    format = format or _SUFFIXES.get(output.suffix.lower() if output else "", Format.text)
    text = derive(name, seed=seed, **setting).render(format.value)
    if output:
        write_whole(output, text.encode())
    else:
        print(text, end="")


def _list() -> None:
    from typing import get_args

    from ..derivations.setting import TopicName

    width = max(map(len, examples()))
    for name, named in examples().items():
        print(f"{name:{width}}  {named.title}")
    print(f"\nTopics for your own, with --topic: {', '.join(get_args(TopicName))}")
