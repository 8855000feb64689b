"""A worked example as plain data. Every format is a function of it."""

import re
from importlib import import_module
from typing import Literal

import msgspec
from msgspec import Struct

Format = Literal["text", "markdown", "latex", "html", "json"]


class Words(Struct, tag="words"):
    text: str


class Math(Struct, tag="math", omit_defaults=True):
    """Our own notation, such as β or =. The subscript may be a user's label."""

    text: str
    subscript: str = ""


class Value(Struct, tag="value"):
    """An exact expression, or a decimal."""

    text: str
    latex: str
    mathml: str


class Grid(Struct, tag="matrix", omit_defaults=True):
    """A rule is drawn before each row and column that is listed."""

    entries: list[list[Value]]
    rows: list[str] = []
    columns: list[str] = []
    row_rules: list[int] = []
    column_rules: list[int] = []


Atom = Math | Value | Grid


class Side(Struct):
    """One side of an equation, with the relation that leads to it: none, = or ≈."""

    relation: str
    atoms: list[Atom]


class Step(Struct, omit_defaults=True):
    """A sentence, then the equations that it introduces."""

    sentence: list[Words | Math]
    equations: list[list[Side]] = []
    given: bool = False
    """It states data, and derives nothing."""


class Section(Struct):
    title: str
    steps: list[Step]


class Document(Struct):
    title: str
    sections: list[Section]
    format: int = 1

    def render(self, format: Format = "text") -> str:
        if format == "json":
            return msgspec.json.format(msgspec.json.encode(self)).decode() + "\n"
        if format not in ("text", "markdown", "latex", "html"):
            raise ValueError(f"unknown format {format!r}: use text, markdown, latex, html or json")
        return str(import_module(f"{__package__}.formats.{format}").render(self))

    def __repr__(self) -> str:
        return self.render()

    def _repr_html_(self) -> str:
        from .formats.html import fragment

        return fragment(self)


def notation(text: str) -> list[Math]:
    """Split at each subscript: `D_obs·β` is D with the subscript obs, then ·β."""
    return [Math(*found) for found in re.findall(r"([^_]+)(?:_([A-Za-z0-9]+))?", text)]


def sentence(template: str, *labels: object) -> list[Words | Math]:
    """Notation goes between dollar signs. Each {} takes a label, which is only ever text."""
    parts: list[Words | Math] = []
    remaining = iter(labels)
    for at, part in enumerate(template.split("$")):
        if at % 2:
            parts += notation(part)
        elif part:
            parts.append(Words(re.sub(r"\{\}", lambda _: str(next(remaining)), part)))
    return parts
