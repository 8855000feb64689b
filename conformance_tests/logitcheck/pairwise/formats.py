"""The odds as a table to read, as CSV and as JSON."""

import io
import re

import msgspec
import numpy as np
import pandas as pd
from defusedcsv import csv
from rich.cells import cell_len

from ..data.cells import label
from ..data.summary import described
from ..files import to_json
from ..reports.text import safe
from .odds import FIELDS, Odds

PAIRS_FORMAT = 1
_CONTROL = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069]")
"""With the characters that break a line or reverse text in a terminal."""


def one_line(text: str) -> str:
    return safe(text).replace("\n", "\\n")


def headings(odds: Odds) -> dict[int, str]:
    """Each point in words."""

    def words(points: pd.DataFrame) -> list[str]:
        return [
            ", ".join(
                f"{name} = {label(value)}" for name, value in zip(points, row[1:], strict=True)
            )
            for row in points.itertuples()
        ]

    said = [f"At {each}" if each else "For every observation" for each in words(odds.at)]
    if odds.versus is not None:
        said = list(map("{}, versus {}".format, said, words(odds.versus)))
    return dict(enumerate(map(one_line, said), 1))


def preamble(odds: Odds) -> list[str]:
    meaning = (
        "The odds are p(a)/p(b)" if odds.versus is None else "Each ratio is of the odds p(a)/p(b)"
    )
    lines = [*described(odds.data), *odds.notes]
    return [*map(one_line, lines), f"{meaning}, with {odds.level * 100:.10g}% Wald intervals."]


def as_table(odds: Odds) -> str:
    quantity, pairs = odds.quantity, odds.one_way()
    header = ["a", "b", f"log {quantity}", "SE", "lower", "upper", quantity, "lower", "upper"]
    columns = [list(map(one_line, pairs[name])) for name in "ab"]
    columns += [[f"{value + 0:#.5g}" for value in pairs[name]] for name in FIELDS]
    widths = [max(map(cell_len, {name, *each})) for name, each in zip(header, columns, strict=True)]

    def line(cells: list[str]) -> str:
        gaps = [" " * (width - cell_len(cell)) for cell, width in zip(cells, widths, strict=True)]
        sides = enumerate(zip(cells, gaps, strict=True))
        return "  ".join(cell + gap if at < 2 else gap + cell for at, (cell, gap) in sides)

    lines, titles = preamble(odds), headings(odds)
    for point, *cells in zip(pairs["point"], *columns, strict=True):
        if point in titles:
            lines += ["", titles.pop(point), line(header)]
        lines.append(line(cells))
    return "\n".join(lines) + "\n"


def as_csv(odds: Odds) -> str:
    frame, text = odds.frame(), io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    for row in [tuple(frame.columns), *frame.itertuples(index=False, name=None)]:
        writer.writerow(
            [_without_controls(cell) if isinstance(cell, str) else cell for cell in row]
        )
    return text.getvalue()


def _without_controls(text: str) -> str:
    """Joiners, which Persian and emoji need, stay, so that a label still matches the data's."""
    return _CONTROL.sub(lambda control: one_line(control[0]), text)


def as_json(odds: Odds) -> str:
    def records(points: pd.DataFrame | None) -> list[object]:
        if points is None:
            return [None] * len(odds.at)
        return list(points.to_dict("index").values())

    estimates = odds.estimates
    errors = np.sqrt(estimates.covariance.values.diagonal()).tolist()
    values = zip(
        estimates.model.coefficients, estimates.coefficients.values.tolist(), errors, strict=True
    )
    return to_json(
        {
            "format": PAIRS_FORMAT,
            "quantity": odds.quantity,
            "level": odds.level,
            "baseline": estimates.model.baseline,
            "data": msgspec.to_builtins(odds.data),
            "notes": odds.notes,
            "points": [
                {"at": at, "versus": versus}
                for at, versus in zip(records(odds.at), records(odds.versus), strict=True)
            ],
            "pairs": odds.pairs.to_dict("records"),
            "coefficients": [
                {"category": name.logit, "term": name.column, "estimate": value, "se": error}
                for name, value, error in values
            ],
        }
    ).decode()
