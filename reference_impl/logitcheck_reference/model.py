"""A model's labels: categories, baseline, each logit's columns, and the coefficient order."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cached_property
from typing import Any, get_args

import numpy as np

from .errors import LabelError, ShapeError
from .labelled import Coefficient, Labelled, StackedRows
from .structure import Array
from .structure.design import measure
from .structure.labels import Response, distinct, position
from .structure.layout import CoefficientOrder, RowOrder, predictor_order

Reader = Callable[[Any, str, int], Array]
"""Turns a user's values, named for errors, into an array with so many dimensions."""


class Model(Response):
    """`columns` is one list of names for all logits, or a mapping from each logit to its own.

    A name stands for the same predictor wherever it appears. `order` is how every coefficient
    vector, covariance, contrast and design of this model is stacked, going in and coming out.
    """

    def __init__(
        self,
        categories: Iterable[object],
        baseline: object,
        columns: Sequence[str] | Mapping[Any, Sequence[str]],
        order: CoefficientOrder = "logit",
    ) -> None:
        super().__init__(categories, baseline)
        position(order, get_args(CoefficientOrder), "coefficient order")
        self.order = order
        if isinstance(columns, Mapping):
            each = self._by_logit(columns, "columns")
        else:
            each = [columns] * len(self.logits)
        self.columns = tuple(distinct(names, "columns") for names in each)
        self.widths = [len(names) for names in self.columns]
        if not all(self.widths):
            raise ShapeError("every logit needs at least 1 column")

    def __repr__(self) -> str:
        columns = dict(zip(self.logits, self.columns, strict=True))
        return f"Model({self.categories}, {self.baseline!r}, {columns}, order={self.order!r})"

    @cached_property
    def coefficients(self) -> tuple[Coefficient, ...]:
        """The label of each coefficient, in the model's order."""
        logits = zip(self.logits, self.columns, strict=True)
        labels = [Coefficient(logit, name) for logit, names in logits for name in names]
        return tuple(labels[at] for at in self.positions)

    @cached_property
    def positions(self) -> Array:
        """Where each of the model's coefficients stands in logit order."""
        if self.order == "predictor":
            return predictor_order(self.widths)
        return np.arange(sum(self.widths))

    def to_model_order(self, array: Array) -> Array:
        """Reorder every axis of an array that is in logit order."""
        return array if self.order == "logit" else array[np.ix_(*[self.positions] * array.ndim)]

    def to_logit_order(self, array: Array) -> Array:
        """Reorder every axis of an array that is in the model's order."""
        if self.order == "logit":
            return array
        return array[np.ix_(*[np.argsort(self.positions)] * array.ndim)]

    def stacked_rows(self, blocks: Sequence[Array], rows: RowOrder) -> StackedRows:
        return StackedRows(measure(blocks)[0], self.logits, rows)

    def per_logit(self, values: Any, what: str, ndim: int) -> list[Any]:
        """One item for each logit, from a mapping, a list of items, or one item for them all."""
        if isinstance(values, Mapping):
            return self._by_logit(values, what)
        # A sympy vector is a matrix with one row or one column.
        sympy_vector = getattr(values, "is_Matrix", False) and 1 in values.shape
        if sympy_vector or _depth(values) <= ndim:
            return [values] * len(self.logits)
        self.require_one_per_logit(values, what)
        return list(values)

    def read_blocks(self, values: Any, read: Reader, what: str, ndim: int = 2) -> list[Array]:
        """An array for each logit, whose last axis must be that logit's columns."""
        items = self.per_logit(values, what, ndim)
        arrays = {key: read(item, what, ndim) for key, item in {id(i): i for i in items}.items()}
        for logit, names, item in zip(self.logits, self.columns, items, strict=True):
            width = arrays[id(item)].shape[-1]
            if width != len(names):
                raise ShapeError(
                    f"the logit of {logit!r} has {len(names)} columns, but its {what} have {width}"
                )
            given = getattr(item, "columns", None)
            named = given is not None and all(isinstance(name, str) for name in given)
            if given is not None and named and tuple(given) != names:
                raise LabelError(
                    f"the logit of {logit!r} has columns {list(names)}, "
                    f"but its {what} are labelled {list(given)}"
                )
        return [arrays[id(item)] for item in items]

    def read_parameters(self, parameters: Any) -> list[list[str]]:
        return [list(map(str, row)) for row in self.per_logit(parameters, "parameter lists", 1)]

    def _by_logit(self, mapping: Mapping[Any, Any], what: str) -> list[Any]:
        named = {str(logit): item for logit, item in mapping.items()}
        if set(named) != set(self.logits):
            raise LabelError(
                f"{what} are given for {list(named)}, but the logits are {list(self.logits)}"
            )
        return [named[logit] for logit in self.logits]


def _depth(values: Any) -> int:
    if isinstance(values, Labelled):
        return 1 if values.columns is None else 2
    if isinstance(values, list | tuple):
        return 1 + (_depth(values[0]) if values else 0)
    return len(getattr(values, "shape", ()))
