"""Putting a case into a candidate's conventions, and its answer back."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np

from logitcheck_reference.structure import Array

from ..cases.axes import ARGUMENT_AXES, PER_LOGIT, Axis, axis_labels
from ..cases.case import Args, Case
from .messages import Conventions


def admits(conventions: Conventions, case: Case) -> bool:
    """Whether a candidate with these conventions may be asked this case."""
    args = case.args
    if conventions.rows != "any" and args.get("rows", conventions.rows) != conventions.rows:
        return False
    # A library with a fixed baseline never reads the argument, so it cannot refuse a wrong one.
    if case.origin and any(
        getattr(conventions, name) != "any" for name in case.origin[1].hidden_by
    ):
        return False
    unknown = "baseline" in args and args["baseline"] not in args["categories"]
    if unknown and conventions.baseline != "any":
        return False
    return conventions.blocks == "any" or case.is_shared


def move_baseline(categories: Sequence[str], baseline: str, where: str) -> list[str]:
    others = list(categories)
    if where == "any":
        return others
    others.remove(baseline)
    return [baseline, *others] if where == "first" else [*others, baseline]


class Translation:
    def __init__(self, case: Case, conventions: Conventions) -> None:
        self._case = case
        self._order = "logit" if case.invalid else conventions.coefficients
        self._moved = dict(case.args)
        if "baseline" in case.args:
            categories = move_baseline(case["categories"], case["baseline"], conventions.baseline)
            self._moved["categories"] = categories
        self._same = self._order == "logit" and (
            self._moved.get("categories") == case.args.get("categories")
        )

    @cached_property
    def args(self) -> Args:
        """The arguments as the candidate gets them."""
        return {
            name: self.forth(value, ARGUMENT_AXES[name])
            if name in ARGUMENT_AXES and name not in PER_LOGIT
            else value
            for name, value in self._moved.items()
        }

    def labels(self, axis: Axis) -> Sequence[Any]:
        """The labels along an axis, in the candidate's order."""
        return axis_labels(axis, self._moved, self._order)

    def forth(self, array: Array, axes: Sequence[Axis]) -> Array:
        return self._reorder(array, axes, back=False)

    def back(self, array: Array, axes: Sequence[Axis]) -> Array:
        return self._reorder(array, axes, back=True)

    def _reorder(self, array: Array, axes: Sequence[Axis], back: bool) -> Array:
        if self._same or self._case.invalid:
            return array
        for dimension, axis in enumerate(axes):
            if axis in ("category", "coefficient", "rebased coefficient"):
                ours = {label: at for at, label in enumerate(axis_labels(axis, self._case.args))}
                order = [ours[label] for label in self.labels(axis)]
                array = np.take(array, np.argsort(order) if back else order, axis=dimension)
        return array
