"""The odds as a forest plot, on a logarithmic axis: one SVG, alone or in a page."""

import math
import textwrap
from collections.abc import Iterator
from typing import Any

from rich.cells import cell_len, set_cell_size

from ..errors import CannotCheck
from ..reports.markup import templates
from .formats import headings, one_line, preamble
from .odds import Odds

MAX_ROWS = 2000
_LINE, _LETTER, _MARGIN, _AXIS, _FIGURES = 22, 7.4, 16, 420, 220
_LONGEST_NAME, _MOST_TICKS = 28, 8


def as_svg(odds: Odds) -> str:
    return _render("forest.svg", odds)


def as_html(odds: Odds) -> str:
    return _render("forest.html", odds)


def _render(template: str, odds: Odds) -> str:
    if (rows := len(odds.one_way())) > MAX_ROWS:
        raise CannotCheck(f"{rows} pairs are past the limit of {MAX_ROWS} for a plot")
    return templates(__package__).get_template(template).render(_drawing(odds)) + "\n"


def _drawing(odds: Odds) -> dict[str, Any]:
    shown = odds.one_way()
    pairs = shown.to_dict("records")
    names = [f"{_short(each['a'])} against {_short(each['b'])}" for each in pairs]
    left = round(2 * _MARGIN + _LETTER * max(map(cell_len, names)))
    width = left + _AXIS + _FIGURES
    letters = int((width - 2 * _MARGIN) / _LETTER)
    low, high = min(0, shown["lower"].min()), max(0, shown["upper"].max())
    padding = (high - low) * 0.04 or 0.5
    low, high = low - padding, high + padding

    def x(log_odds: float) -> float:
        return float(round(left + _AXIS * (log_odds - low) / (high - low), 1))

    titles, texts, rows, y = headings(odds), [], [], 2.6 * _LINE
    for name, pair in zip(names, pairs, strict=True):
        for line in textwrap.wrap(titles.pop(pair["point"], ""), letters):
            texts.append({"text": line, "y": (y := y + _LINE * 1.1)})
        figures = "{exp_estimate:#.3g} ({exp_lower:#.3g} to {exp_upper:#.3g})".format_map(pair)
        ends = {field: x(pair[field]) for field in ("estimate", "lower", "upper")}
        whole = one_line(f"{pair['a']} against {pair['b']}")
        y += _LINE
        rows.append(
            ends
            | {
                "name": name,
                "whole": whole,
                "figures": figures.replace(". ", " ").replace(".)", ")"),
                "y": y,
            }
        )
    bottom = y + _LINE * 0.7
    notes = [line for each in preamble(odds) for line in textwrap.wrap(each, letters)]
    return {
        "title": f"{'Odds' if odds.versus is None else 'Odds ratios'} for each pair of categories",
        "axis_title": f"{odds.quantity}, on a logarithmic scale",
        "headings": texts,
        "rows": rows,
        "ticks": [{"x": x(at), "text": text, "even": at == 0} for at, text in _ticks(low, high)],
        "notes": notes,
        "margin": _MARGIN,
        "left": left,
        "right": left + _AXIS,
        "bottom": bottom,
        "width": width,
        "height": round(bottom + 70 + 17 * len(notes)),
    }


def _short(name: str) -> str:
    name = one_line(name)
    return name if cell_len(name) <= _LONGEST_NAME else set_cell_size(name, _LONGEST_NAME - 1) + "…"


def _ticks(low: float, high: float) -> Iterator[tuple[float, str]]:
    """Round odds, as logarithms and as text. 1 is always among them."""
    decades = (high - low) / math.log(10)
    if decades < 0.7:
        span = (math.exp(high) - math.exp(low)) / (_MOST_TICKS - 1)
        unit = 10 ** math.floor(math.log10(span))
        step = next(unit * each for each in (1, 2, 5, 10) if unit * each >= span)
        values = [1 + step * k for k in range(-_MOST_TICKS, _MOST_TICKS + 1) if step * k > -1]
        ticks = [(math.log(value), f"{value:.8g}") for value in values]
    else:
        stride = math.ceil(decades / _MOST_TICKS)
        leads = (1, 2, 5) if decades < 3 else (1,)
        powers = [stride * k for k in range(-_MOST_TICKS - 1, _MOST_TICKS + 2)]
        ticks = [
            (
                math.log(lead) + k * math.log(10),
                f"{lead * 10.0**k:g}" if abs(k) < 5 else f"{lead}e{k:g}",
            )
            for k in powers
            for lead in leads
        ]
    yield from (tick for tick in ticks if low <= tick[0] <= high)
