"""What a column holds: numbers, or labels."""

import re
from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd

from ..errors import CannotCheck
from .names import in_natural_order, is_number, quoted, tidied

MISSING = ("", "NA", "NaN", "nan", "<NA>", "#N/A")
_MISSING_NUMBER = {".", "n/a", "na", "nan", "null", "none"}
_FORMATTED = re.compile(r"[-−(]?[$€£]? ?\d[\d\s.,'’]*[$€£]?[-)]?")
_TOTALS = {"total", "totals", "sum", "grand total"}
_SWAPPED_MARKS = str.maketrans(",.", ".,")


def number(text: str, decimal: str = ".") -> float | None:
    """NaN for a missing value, and None for what is no number."""
    if text in MISSING or text.casefold() in _MISSING_NUMBER:
        return np.nan
    text = text.replace("−", "-")
    text = text.translate(_SWAPPED_MARKS) if decimal == "," else text
    return float(text) if is_number(text) else None


def label(value: object) -> str:
    """A whole number has no fraction, as it has none in a file."""
    if isinstance(value, float | np.floating):
        return f"{value + 0:.15g}"
    return tidied(str(value))


def typed(cells: "pd.Series[Any]", source: str, as_labels: bool, decimal: str) -> "pd.Series[Any]":
    """Floats, or a categorical of strings. The index has each cell's row number."""
    if cells.dtype.kind in "iuf" and not as_labels:
        return _finite(cells.astype(float), source)
    if cells.dtype.kind in "Mmc":
        raise CannotCheck(f"{_column(cells, source)} holds {cells.dtype}: convert it to numbers")
    if isinstance(cells.dtype, pd.CategoricalDtype):
        used = cells.cat.remove_unused_categories().cat
        return _labels(cells, used.codes.to_numpy(), list(map(label, used.categories)), True)
    codes, distinct = pd.factorize(cells)
    texts = list(map(label, distinct))
    if not as_labels:
        numbers = [
            number(text, decimal) if isinstance(value, str) else _plain_number(value)
            for text, value in zip(texts, distinct, strict=True)
        ]
        values = np.array([*numbers, np.nan], float)[codes]
        wrong = np.array([each is None for each in numbers] + [False])[codes]
        if not wrong.any():
            return _finite(pd.Series(values, cells.index, name=cells.name), source)
        numeric = sum(each is not None and not np.isnan(each) for each in numbers)
        formatted = sum(bool(_FORMATTED.fullmatch(text)) for text in texts)
        if formatted == len(texts) > 2 or (numeric > 1 and 3 * numeric >= numbers.count(None)):
            at = int(wrong.argmax())
            raise CannotCheck(
                f"{_column(cells, source)} holds numbers, but row {cells.index[at]} has "
                f"{quoted(texts[codes[at]])}. Write plain numbers, with no marks for thousands "
                f"and no units, or if the column is categorical, write factor({cells.name})"
            )
    _require_observations(cells, source, codes, texts)
    return _labels(cells, codes, texts, False)


def _plain_number(value: Any) -> float | None:
    return None if isinstance(value, bool | np.bool_) else number(str(value))


def _column(cells: "pd.Series[Any]", source: str) -> str:
    return f"the column {quoted(str(cells.name))} of {source}"


def _finite(values: "pd.Series[float]", source: str) -> "pd.Series[float]":
    if (infinite := np.isinf(values.to_numpy())).any():
        row = values.index[int(infinite.argmax())]
        raise CannotCheck(f"{_column(values, source)} is infinite in row {row}")
    return values


def _require_observations(
    cells: "pd.Series[Any]", source: str, codes: Any, texts: Sequence[str]
) -> None:
    """A row of totals would otherwise count every observation twice."""
    last = codes[-1]
    if last >= 0 and texts[last].casefold() in _TOTALS and (codes == last).sum() == 1:
        raise CannotCheck(f"row {cells.index[-1]} of {source} is a row of totals: remove it")


def _labels(
    cells: "pd.Series[Any]", codes: Any, texts: Sequence[str], declared: bool
) -> "pd.Series[Any]":
    """Two spellings of one number, such as 2 and 2.0, are one level."""
    spelling: dict[object, str] = {}
    names = [
        None
        if text in MISSING
        else spelling.setdefault(float(text) if is_number(text) else text, text)
        for text in texts
    ]
    levels = list(spelling.values()) if declared else in_natural_order(spelling.values())
    position: dict[str | None, int] = {level: at for at, level in enumerate(levels)}
    recoded = np.array([position.get(name, -1) for name in [*names, None]])[codes]
    return pd.Series(
        pd.Categorical.from_codes(recoded, pd.Index(levels)), cells.index, name=cells.name
    )
