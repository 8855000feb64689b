"""Saying in words how wrong answers differ from the right ones, when no named fault fits."""

from collections.abc import Iterator, Sequence

import numpy as np

from logitcheck_reference.labelled import Coefficient, Row
from logitcheck_reference.structure import Array

from ..cases.axes import axis_labels
from ..judging.answers import Grade
from ..judging.exchange import Exchange
from ..judging.quantity import WHOLE
from ..reports.tables import label, misses

_CLOSE = 1e-6
_SINGULAR = (
    "Each covariance that it refuses is singular, or nearly so, which is valid. A test for "
    "indefiniteness needs a tolerance relative to the largest eigenvalue."
)


def describe(shown: Exchange, others: Sequence[Exchange]) -> str:
    """What holds in every failing case, and where the errors lie in the one that is shown."""
    if shown.refusal is not None:
        refused = [each for each in (shown, *others) if each.refusal is not None]
        return _SINGULAR * all(map(_has_a_singular_covariance, refused))
    grade = max(shown.worst().grade, Grade.IMPRECISE)
    wrong = [name for name in shown.expected if shown.marks[name].grade >= grade]
    if not wrong or misses(shown, wrong[0], grade) is None:
        return ""
    name = wrong[0]
    failing = [e for e in (shown, *others) if e.marks[name].grade >= grade]
    comparable = [e for e in failing if name in e.expected and misses(e, name, grade) is not None]
    found = [list(_patterns(each, name, grade)) for each in comparable]
    common = [pattern for pattern in found[0] if all(pattern in each for each in found)]
    sentences = [f"{'It' if name == WHOLE else f'`{name}`'} {pattern}." for pattern in common[:1]]
    digits = [each.marks[name].digits or 0.0 for each in comparable]
    if not common and 2 <= min(digits) < 14:
        sentences.append(f"It loses digits: as few as {int(min(digits))} are right.")
    elif not common:
        excess = max(_excess(each, name, grade) for each in comparable)
        sentences += [f"Its error is up to {excess:.3g} times what is allowed."] * (
            1 < excess < 1e6
        )
    if right := [field for field in shown.answer if shown.marks[field].grade is Grade.RIGHT]:
        sentences.append(f"In the case below, it is right in {', '.join(f'`{f}`' for f in right)}.")
    return " ".join([*sentences, *_location(shown, name, grade)])


def _has_a_singular_covariance(exchange: Exchange) -> bool:
    if (sigma := exchange.case.floats.get("covariance")) is None:
        return False
    eigenvalues = np.linalg.eigvalsh(sigma)
    return bool(eigenvalues[0] <= 1e-9 * eigenvalues[-1])


def _excess(exchange: Exchange, name: str, grade: Grade) -> float:
    quantity = exchange.expected[name]
    band = quantity.must if grade is Grade.WRONG else quantity.should
    error = np.abs(np.asarray(exchange.answer[name], float) - quantity.value)
    return float(np.nan_to_num(2 * error / (band.high - band.low), posinf=np.inf).max())


def _patterns(exchange: Exchange, name: str, grade: Grade) -> Iterator[str]:
    actual, right = (
        np.asarray(exchange.answer[name], float),
        np.asarray(exchange.expected[name].value),
    )
    wrong = np.asarray(misses(exchange, name, grade))
    if not np.isfinite(actual[wrong]).all():
        yield "has NaN or infinity where the right value is finite"
        return
    error = np.abs(actual - right).max()

    def close(first: Array, second: Array) -> bool:
        return bool(np.abs(first - second).max() <= min(_CLOSE * np.abs(second).max(), error / 100))

    if close(actual, -right):
        yield "has the wrong sign"
    peak = np.unravel_index(np.abs(right).argmax(), right.shape)
    factor = actual[peak] / right[peak]
    if factor and abs(factor - 1) > 1e-9 and close(actual, factor * right):
        yield f"is {factor:.10g} times the right value"
    shift = (actual - right)[wrong].flat[0]
    if close(actual, right + shift):
        yield f"is the right value plus {shift:.4g}"
    if actual.ndim == 2:
        for axis, lines in enumerate(("rows", "columns")):
            if close(*(_sorted_lines(array, axis) for array in (actual, right))):
                yield f"has the right {lines} in the wrong order"
    if actual.size > 1 and close(np.sort(actual, axis=None), np.sort(right, axis=None)):
        yield "has the right numbers in the wrong places"
    if close(np.abs(actual), np.abs(right)):
        yield "has the wrong sign in some entries"
    if not actual[wrong].any():
        yield "has 0 where the right value is not 0"


def _sorted_lines(matrix: Array, axis: int) -> Array:
    lines = np.moveaxis(matrix, axis, 0)
    return lines[np.lexsort(lines.T.astype(np.float32))]


def _location(exchange: Exchange, name: str, grade: Grade) -> Iterator[str]:
    wrong = np.asarray(misses(exchange, name, grade))
    axes = exchange.operation.result[name]
    for dimension, axis in enumerate(axes):
        labels = axis_labels(axis, exchange.case.args)
        if labels and isinstance(labels[0], Coefficient | Row):
            logits = dict.fromkeys(labels[at].logit for at in np.nonzero(wrong)[dimension].tolist())
            if len(logits) < len({each.logit for each in labels}):
                lines = ("rows", "columns")[dimension] if len(axes) == 2 else "entries"
                names = " and ".join(map(label, logits))
                yield f"Below, only the {lines} of logit {names} are wrong."
