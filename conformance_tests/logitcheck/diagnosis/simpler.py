"""Ways to make a case's numbers simpler, and what simpler means."""

from collections.abc import Callable, Iterator
from fractions import Fraction
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.design import linear_predictors

from ..cases.axes import ARGUMENT_AXES, COUNTS, PER_LOGIT
from ..cases.case import Args, Case

_MAX_ENTRIES = 64


def complexity(case: Case) -> tuple[int, float, int, str]:
    """Size, then the effort of reading the numbers, then that of reading the labels."""
    arrays = [array for name in case.args for array in _arrays(case.args, name)]
    effort = sum(_effort(value) for array in arrays for value in array.flat)
    effort += case.floats.get("level", 0.95) != 0.95
    # A contrast or a design of zeros is short, but shows a reader nothing.
    shown = [a for name in ("contrast", *PER_LOGIT) for a in _arrays(case.args, name)]
    effort += 3 * sum(not array.any() for array in shown)
    labels = [*case.args.get("categories", ()), *case.args.get("levels", ())]
    labels += [name for row in case.args.get("parameters", ()) for name in row]
    oddness = sum(len(label) + 2 * (not (label.isascii() and label.isupper())) for label in labels)
    return case.size, effort, oddness, "\0".join(labels)


def _effort(value: Any) -> float:
    number = float(value)
    digits = (
        len(repr(abs(number)).removesuffix(".0")) if isinstance(value, float) else len(str(value))
    )
    return 0 if number == 0 else digits + (number < 0) / 2 + abs(np.log10(abs(number))) / 8


def _arrays(args: Args, name: str) -> list[Array]:
    if name not in ARGUMENT_AXES or name not in args:
        return []
    return list(args[name]) if name in PER_LOGIT else [args[name]]


def _rounded(value: Any, digits: int) -> Fraction:
    return Fraction(f"{float(value):.{digits}g}")


_WHOLE_ARRAY: list[Callable[[Any], Any]] = [
    lambda x: 0,
    lambda x: 1,
    lambda x: int(np.sign(float(x))),
    lambda x: round(float(x)),
    lambda x: _rounded(x, 1),
    lambda x: _rounded(x, 2),
    lambda x: _rounded(x, 4),
]
_ONE_ENTRY: list[Callable[[Any], Any]] = [
    *_WHOLE_ARRAY[:2],
    lambda x: 2,
    lambda x: abs(x),
    *_WHOLE_ARRAY[2:],
    lambda x: _rounded(x, 3),
    lambda x: _rounded(float(x) * 1.01, 2),
]


def _applied(array: Array, simplify: Callable[[Any], Any]) -> Array:
    return np.array([simplify(value) for value in array.flat], array.dtype).reshape(array.shape)


def plainer_arrays(args: Args) -> Iterator[Args]:
    if "level" in args:
        yield {"level": 0.95}
    if "blocks" in args and "coefficients" in args:
        yield from _predictors_as_intercepts(args)
    for name in args:
        if not (arrays := _arrays(args, name)):
            continue
        changes = [[_applied(array, simplify) for array in arrays] for simplify in _WHOLE_ARRAY]
        if arrays[0].ndim == 2 and name not in COUNTS:
            changes.insert(0, [np.eye(*array.shape, dtype=array.dtype) for array in arrays])
            # Two alike beside the diagonal: the plainest covariance that is not diagonal.
            changes.insert(3, [np.eye(*array.shape, dtype=array.dtype) + 1 for array in arrays])
        yield from ({name: each if name in PER_LOGIT else each[0]} for each in changes)


def _predictors_as_intercepts(args: Args) -> Iterator[Args]:
    """One observation with the same logits, which then need no multiplying out."""
    if "covariance" not in args and len(args["blocks"][0]) == 1 and "totals" not in args:
        eta = linear_predictors(args["blocks"], args["coefficients"])[0]
        yield {"blocks": [np.ones((1, 1), eta.dtype)] * len(eta), "coefficients": eta}


def plainer_entries(args: Args) -> Iterator[Args]:
    for name in args:
        arrays = _arrays(args, name)
        if sum(array.size for array in arrays) > _MAX_ENTRIES:
            continue
        for array in {id(each): each for each in _merged(arrays)}.values():
            for index in np.ndindex(array.shape):
                if name == "covariance" and index[0] > index[1]:
                    continue
                for simplify in _ONE_ENTRY:
                    changed = array.copy()
                    changed[index] = simplify(array[index])
                    if name == "covariance":
                        changed[index[::-1]] = changed[index]
                    new = [changed if each is array else each for each in _merged(arrays)]
                    yield {name: new if name in PER_LOGIT else new[0]}


def _merged(arrays: list[Array]) -> list[Array]:
    """Logits that share their predictors go on sharing them."""
    shared = all(np.array_equal(arrays[0], each) for each in arrays)
    return arrays[:1] * len(arrays) if shared else arrays
