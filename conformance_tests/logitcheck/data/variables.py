"""A formula's variables: each is evaluated on the data once, and then at any point."""

from collections.abc import Sequence
from copy import copy
from typing import Any

import numpy as np
import pandas as pd
import patsy

from logitcheck_reference import Factor, numeric
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import named_coding

from ..errors import CannotCheck
from .cells import label, typed
from .formula import Vocabulary
from .functions import FUNCTIONS, Declared
from .names import among, choices, listed, quoted

MAX_LEVELS = 200


class Variable:
    """`values` has a row for each kept observation: numbers, or the position of a level."""

    def __init__(
        self, code: str, vocabulary: Vocabulary, data: pd.DataFrame, kept: Array, declared: Declared
    ) -> None:
        self.code, self.columns = code, vocabulary.columns(code)
        self.name = self.columns[0] if vocabulary.is_column(code) else vocabulary.written(code)
        self._aliases = {vocabulary.alias(name): name for name in self.columns}
        self._functions = vocabulary.functions
        self._state: dict[str, Any] = {}
        # As in R, a transform sees each row that has its own columns, kept or not.
        present = data[self.columns].notna().all(axis=1).to_numpy()
        self._data = data[self.columns] if present.all() else data.loc[present, self.columns]
        self._kept = kept[present]
        found = self._evaluate(self._data)
        self.declared = found.updated(declared)
        self.levels: list[str] = []
        if found.values.dtype.kind not in "iuf" or self.declared.is_factor:
            self.levels = self._levels(found.values)
        self.values = self._kept_values(found.values)

    @property
    def rows(self) -> "pd.Index[Any]":
        """The number of each kept row."""
        return self._data.index[self._kept]

    def at(self, points: pd.DataFrame) -> Array:
        """The values at new points, whose columns have the data's types."""
        values = self._evaluate(points).values
        return self._converted(values, points.index, "point")

    def level(self, name: object, what: str = "level") -> str:
        if (found := among(self.levels).find(label(name))) is None:
            raise CannotCheck(
                f"{self.name} has no {what} {quoted(label(name))} in the rows used: "
                f"{choices(label(name), self.levels)}"
            )
        return found

    def coding(self) -> tuple[Sequence[str], Array]:
        """The names of its contrasts, and their values at each level."""
        scheme, reference = self.declared.scheme, self.declared.reference
        chosen = named_coding(
            scheme or "treatment", None if reference is None else self.level(reference)
        )
        table = numeric.coding(Factor(self.name, self.levels, chosen))
        return list(table.columns or ())[1:], table.values[:, 1:]

    def twins(self) -> list[tuple[str, "Variable"]]:
        """The ways in which other software may have computed a transform such as `scale`."""
        if self.levels or not self._state["transforms"]:
            return [("", self)]
        swapped = {
            alias: FUNCTIONS["standardize"] if each is FUNCTIONS["scale"] else each
            for alias, each in self._functions.items()
        }
        twins = [("", self)]
        for rows, where in (
            (np.ones_like(self._kept), ""),
            (self._kept, " over the complete rows"),
        ):
            for functions, how in ((self._functions, ""), (swapped, " with the divisor n")):
                twin = copy(self)
                twin._data, twin._kept = self._data[rows], self._kept[rows]
                twin._functions, twin._state = functions, {}
                twin.values = twin._kept_values(twin._evaluate(twin._data).values)
                if not any(np.array_equal(twin.values, other.values) for _, other in twins):
                    twins.append((f"computed{where}{how}", twin))
        return twins

    def _evaluate(self, frame: pd.DataFrame) -> Declared:
        columns = {alias: frame[name] for alias, name in self._aliases.items()}
        try:
            with np.errstate(all="ignore"):
                result = self._computed(columns)
        except (patsy.PatsyError, SyntaxError, ValueError, TypeError, ArithmeticError) as wrapped:
            error = wrapped.__cause__ or wrapped
            text = [name for name in self.columns if frame[name].dtype == "category"]
            is_arithmetic = text and self.name not in self.columns
            reason = (
                f"the column {quoted(text[0])} holds labels ({error})" if is_arithmetic else error
            )
            raise CannotCheck(f"cannot compute {self.name}: {reason}") from None
        found = result if isinstance(result, Declared) else Declared(result)
        values = found.values
        values = values if isinstance(values, pd.Series) else np.asarray(values)
        if values.shape[:1] != (len(frame),):
            raise CannotCheck(f"{self.name} does not give a value for each row")
        return found.updated(Declared(values))

    def _computed(self, columns: dict[str, Any]) -> Any:
        """The first call is on the data, and is the one that transforms learn from."""
        factor = patsy.EvalFactor(self.code)
        if not self._state:
            environment = patsy.EvalEnvironment([self._functions])
            for at in range(factor.memorize_passes_needed(self._state, environment)):
                factor.memorize_chunk(self._state, at, columns)
                factor.memorize_finish(self._state, at)
        return factor.eval(self._state, columns)

    def _labels(self, values: Any) -> "pd.Series[Any]":
        return typed(pd.Series(values, name=self.name), "the formula", True, ".")

    def _levels(self, values: Any) -> list[str]:
        self.levels = list(self._labels(values[self._kept]).cat.categories)
        if len(self.levels) > MAX_LEVELS:
            raise CannotCheck(
                f"{self.name} is read as labels and has {len(self.levels)} of them, past the limit "
                f"of {MAX_LEVELS}: {listed(self.levels)}"
            )
        if len(self.levels) < 2:
            raise CannotCheck(f"{self.name} is {listed(self.levels)} in every row that is used")
        if self.declared.order is None:
            return self.levels
        order = [self.level(name) for name in self.declared.order]
        if sorted(order) != sorted(self.levels):
            raise CannotCheck(
                f"the order of {self.name} must have once each of {listed(self.levels)}"
            )
        return order

    def _kept_values(self, values: Any) -> Array:
        return self._converted(values if self._kept.all() else values[self._kept], self.rows, "row")

    def _converted(self, values: Any, rows: "pd.Index[Any]", unit: str) -> Array:
        if self.levels:
            labels = self._labels(values).cat
            positions = [self.levels.index(self.level(name)) for name in labels.categories]
            converted = np.array([*positions, -1], np.int16)[labels.codes]
            undefined: Any = converted < 0
        else:
            converted = np.asarray(values, float).reshape(len(rows), -1)
            undefined = ~np.isfinite(converted).all(axis=1)
        if undefined.any():
            raise CannotCheck(
                f"{self.name} has no finite value in {unit} {rows[int(undefined.argmax())]}"
            )
        return np.asarray(converted)
