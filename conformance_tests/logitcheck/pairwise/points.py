"""The points at which the odds are wanted."""

import os
import re
from collections.abc import Mapping, Sequence
from typing import Any

import pandas as pd

from ..data.cells import label, number
from ..data.names import among, choices, listed, quoted
from ..data.study import Study
from ..data.table import FrameTable, Table, open_table
from ..errors import CannotCheck

Point = Mapping[str, object] | str
"""A mapping, or text such as "x=2,f=b"."""
Points = Point | Sequence[Point] | pd.DataFrame | os.PathLike[str]
_STATISTICS = ("mean", "median", "min", "max")


def assignments(text: str) -> list[tuple[str, str]]:
    """A comma starts a new one only where a name and = follow, so a level may hold commas."""
    found = [part.partition("=") for part in re.split(r",(?=[^,=<>]+=)", text.strip(", "))]
    if not all(name.strip() and sign for name, sign, _ in found):
        raise CannotCheck(f"{quoted(text)} must have the form name=value, such as x=2,f=b")
    return [
        (name.strip(" `"), re.sub(r"^([\"'])(.*)\1$", r"\2", v.strip())) for name, _, v in found
    ]


def read_points(study: Study, given: Points | None, option: str) -> pd.DataFrame:
    """A row for each point, with whichever predictors are given, typed as in the data."""
    if given is None:
        return pd.DataFrame(index=[1])
    is_file = isinstance(given, os.PathLike) or (isinstance(given, str) and "=" not in given)
    if isinstance(given, pd.DataFrame) or (is_file and isinstance(given, str | os.PathLike)):
        table: Table = open_table(given, "the points", study.predictors, study.said.decimal)
    else:
        each: Any = [given] if isinstance(given, str | Mapping) else given
        table = FrameTable(
            pd.DataFrame([_typed_in(study, point, option) for point in each]), option
        )
    header = among(table.header)
    found = {there: name for name in study.predictors if (there := header.find(name)) is not None}
    if not found:
        if study.predictors:
            raise CannotCheck(f"{table.name} has none of the columns {listed(study.predictors)}")
        return pd.DataFrame(index=[1])
    labels = [there for there, name in found.items() if study.frame[name].dtype == "category"]
    points = table.read(list(found), labels).rename(columns=found)
    for name in found.values():
        cells = points[name]
        if cells.isna().any():
            raise CannotCheck(
                f"{table.name} has no value for {name} in row {cells.isna().idxmax()}"
            )
        if study.frame[name].dtype == "category":
            points[name] = _as_levels(cells, study.frame[name].cat.categories)
        elif cells.dtype == "category":
            row, cell = next(each for each in cells.items() if number(each[1]) is None)
            raise CannotCheck(
                f"{name} is numeric, but {table.name} has {quoted(cell)} in row {row}"
            )
    return points.set_axis(range(1, len(points) + 1))


def _typed_in(study: Study, point: Point, option: str) -> dict[str, object]:
    if not isinstance(point, str | Mapping):
        raise CannotCheck(
            f"a point must be a mapping or text such as x=2, not {quoted(str(point))}"
        )
    values: dict[str, object] = {}
    for name, value in assignments(point) if isinstance(point, str) else point.items():
        if (column := among(study.predictors).find(str(name))) is None:
            raise CannotCheck(
                f"{option} names {quoted(str(name))}, which is no predictor of the formula: "
                f"{choices(str(name), study.predictors)}"
            )
        if column in values:
            raise CannotCheck(f"{option} gives {column} twice: repeat the option for another point")
        cells = study.frame[column]
        if cells.dtype != "category" and isinstance(value, str):
            if value in _STATISTICS:
                value = _statistic(study, cells[study.kept], value)
            elif number(value) is None:
                raise CannotCheck(f"{column} is numeric, but {option} gives it {quoted(value)}")
        values[column] = value
    return values


def _statistic(study: Study, cells: "pd.Series[float]", name: str) -> float:
    """Of the observations, so that a table of counts gives what its single rows would."""
    totals = study.counts.sum(axis=1)
    if name == "mean":
        return float(cells.to_numpy() @ totals / totals.sum())
    seen = pd.Series(totals, cells.to_numpy())[totals > 0].sort_index()
    if name == "median":
        below, half = seen.cumsum(), seen.sum() / 2
        return float(seen.index[below >= half][0] + seen.index[below > half][0]) / 2
    return float(seen.index[0 if name == "min" else -1])


def _as_levels(cells: "pd.Series[Any]", levels: "pd.Index[Any]") -> "pd.Categorical[Any]":
    known, spelled = among(levels), {}
    for name in cells.cat.categories:
        if (level := known.find(name)) is None:
            raise CannotCheck(
                f"{cells.name} has no level {quoted(name)} in the data: "
                f"{choices(name, list(levels))}"
            )
        spelled[name] = level
    return pd.Categorical(cells.astype(object).map(spelled), levels)


def completed(study: Study, at: pd.DataFrame, versus: pd.DataFrame | None) -> list[pd.DataFrame]:
    """Both sets of points, with every predictor.

    What `versus` leaves out is as in `at`. What both leave out must cancel in the odds ratio.
    """
    lacking = [name for name in study.predictors if name not in at]
    if versus is not None:
        if 1 not in (len(at), len(versus)) and len(at) != len(versus):
            raise CannotCheck(f"{len(at)} points cannot be compared with {len(versus)}")
        rows = range(1, max(len(at), len(versus)) + 1)
        at, versus = (
            each.iloc[[k % len(each) for k in range(len(rows))]].set_axis(rows)
            for each in (at, versus)
        )
        products = [
            {name for part in column for name in part.variable.columns}
            for columns in study.columns.values()
            for column in columns
        ]
        involved = set(versus).union(*(names for names in products if names & set(versus)))
        lacking = [name for name in lacking if name in involved]
    if lacking:
        row = study.frame[study.kept].iloc[0]
        example = ",".join(f"{name}={label(row[name])}" for name in lacking)
        raise CannotCheck(
            f"the odds depend on {listed(lacking)}: give a value for each, as in --at {example}. "
            "A numeric predictor may be set to mean or median"
        )
    if versus is None:
        return [at]
    return [at, at.assign(**{str(name): versus[name] for name in versus})]


def extrapolations(study: Study, points: pd.DataFrame) -> list[str]:
    notes = []
    for name in points.select_dtypes("number").columns:
        low, high = study.frame.loc[study.kept, name].agg(["min", "max"])
        if len(outside := points[name][~points[name].between(low, high)]):
            notes.append(f"{name} = {outside.iloc[0]:g} is outside the data ({low:g} to {high:g}).")
    return notes
