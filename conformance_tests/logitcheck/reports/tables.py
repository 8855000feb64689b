"""Arguments and answers as labelled tables, in the candidate's own order."""

import json
import re
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import numpy as np

from logitcheck_reference.labelled import Coefficient, Row
from logitcheck_reference.structure import Array

from ..cases.axes import ARGUMENT_AXES, PER_LOGIT, Axis, logit_names
from ..cases.case import Case
from ..judging.answers import Grade, accepted, is_exact
from ..judging.exchange import Exchange
from ..judging.quantity import WHOLE
from ..protocol.translation import Translation
from .report import Table

_MAX_ROWS, _MAX_COLUMNS, _MAX_CELL = 14, 10, 48
_PLAIN_LABEL = re.compile(r"[\w.+-]+( [\w.+-]+)*")
Show = Callable[[Any], str]


def number(value: Any) -> str:
    """With every digit that it has."""
    text = repr(float(value) + 0.0).removesuffix(".0") if isinstance(value, float) else str(value)
    return text if len(text) <= _MAX_CELL else f"{text[:_MAX_CELL]}…"


def label(value: Any) -> str:
    """Quoted, unless it is plain enough to be read without doubt."""
    if isinstance(value, Coefficient):
        return f"{label(value.logit)}:{value.column}"
    if isinstance(value, Row):
        return f"({value.observation}, {label(value.logit)})"
    text = str(value)
    return text if _PLAIN_LABEL.fullmatch(text) else json.dumps(text, ensure_ascii=False)


def array_table(
    title: str,
    array: Array,
    labels: Sequence[Sequence[Any]],
    wrong: Array | None = None,
    show: Show = number,
) -> Table:
    """A vector or matrix. A large one is cut down to the part around its first wrong entry."""
    if array.ndim == 0:
        return Table(title, show(array[()]))
    matrix = np.atleast_2d(array)
    flags = np.zeros(matrix.shape, bool) if wrong is None else np.atleast_2d(wrong)
    focus = np.argwhere(flags)[0] if flags.any() else (0, 0)
    rows, columns = map(_window, matrix.shape, focus, (_MAX_ROWS, _MAX_COLUMNS))
    if (len(rows), len(columns)) != matrix.shape:
        title += f" (part of {' × '.join(map(str, array.shape))})"
    row_labels, column_labels = [[], *labels][-2:] if labels else ([], [])
    return Table(
        title,
        rows=[label(row_labels[i]) for i in rows] if row_labels else [],
        columns=[label(column_labels[j]) for j in columns] if column_labels else [],
        cells=[[show(matrix[i, j]) for j in columns] for i in rows],
        wrong=[(int(i), int(j)) for i, j in np.argwhere(flags[np.ix_(rows, columns)])],
    )


def _window(length: int, focus: int, size: int) -> range:
    start = max(0, min(focus - size // 2, length - size))
    return range(start, min(length, start + size))


def given_tables(case: Case, translation: Translation, show: Show = number) -> Iterator[Table]:
    args = translation.args
    for name, value in args.items():
        if name in PER_LOGIT:
            if all(np.array_equal(value[0], each) for each in value) and len(value) > 1:
                yield array_table(f"{name}, each of {len(value)}", value[0], [], show=show)
                continue
            logits = [f"{j + 1}" for j in range(len(value))] if case.invalid else logit_names(args)
            for logit, array in zip(logits, value, strict=True):
                yield array_table(f"{name}, logit {label(logit)}", array, [], show=show)
        elif name in ARGUMENT_AXES:
            axes: Sequence[Axis] = () if case.invalid else ARGUMENT_AXES[name]
            yield array_table(name, value, list(map(translation.labels, axes)), show=show)
        elif name == "level":
            yield Table(name, show(value))
        else:
            text = json.dumps(value, ensure_ascii=False)
            yield Table(name, text if len(text) < 400 else f"{text[:400]}…")


def compared_tables(exchange: Exchange, grade: Grade) -> Iterator[Table]:
    """Expected beside actual. An entry that falls to `grade` is flagged."""
    if not exchange.expected:
        for name, actual in exchange.answer.items():
            yield array_table(_titled("actual", name), actual, [])
    elif any(exchange.operation.result.values()):
        for name, mark in exchange.marks.items():
            if mark.grade >= grade and name in exchange.expected:
                yield from _compared_arrays(exchange, name, grade)
    else:
        yield _compared_numbers(exchange, grade)


def misses(exchange: Exchange, name: str, grade: Grade) -> Array | None:
    """Which entries of a field fall to `grade`, or None if it has no entries to compare."""
    quantity, actual = exchange.expected[name], exchange.answer.get(name)
    if actual is None or actual.shape != quantity.value.shape:
        return None
    return ~np.asarray(accepted(quantity, actual, exchange.precision, grade is Grade.IMPRECISE))


def right_value(exchange: Exchange, name: str) -> Array:
    quantity = exchange.expected[name]
    return np.asarray(quantity.exact if is_exact(quantity, exchange.precision) else quantity.value)


def _titled(role: str, name: str) -> str:
    return role if name == WHOLE else f"{role} {name}"


def _compared_arrays(exchange: Exchange, name: str, grade: Grade) -> Iterator[Table]:
    axes, translation = exchange.operation.result[name], exchange.translation
    labels = list(map(translation.labels, axes))
    expected = translation.forth(right_value(exchange, name), axes)
    wrong = misses(exchange, name, grade)
    if wrong is None:
        yield array_table(_titled("expected", name), expected, labels)
        if name in exchange.answer:
            yield array_table(_titled("actual", name), exchange.answer[name], [])
        return
    wrong = translation.forth(wrong, axes)
    table = array_table(_titled("expected", name), expected, labels, wrong)
    table.wrong = []
    yield table
    actual = translation.forth(exchange.answer[name], axes)
    yield array_table(_titled("actual", name), actual, labels, wrong)


def _compared_numbers(exchange: Exchange, grade: Grade) -> Table:
    table = Table("answer", columns=["expected", "actual"])
    for name in exchange.expected:
        actual = exchange.answer.get(name)
        if actual is None and exchange.answer:
            continue
        if exchange.marks[name].grade >= grade and actual is not None:
            table.wrong.append((len(table.rows), 1))
        shown = "none" if actual is None or actual.ndim else number(actual[()])
        table.rows.append(name)
        table.cells.append([number(right_value(exchange, name)[()]), shown])
    return table
