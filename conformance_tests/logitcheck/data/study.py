"""Data and a model for them, ready to fit."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np
import pandas as pd

from logitcheck_reference import Model, ModelError, numeric
from logitcheck_reference.structure import Array

from ..errors import CannotCheck
from .design import MAX_COEFFICIENTS, Column, Values, column_name, design_columns, matrix
from .formula import Vocabulary, mentioned, sides
from .functions import Declared
from .names import alike, among, choices, listed, quoted
from .response import response_counts
from .table import Progress, Source, open_table, quietly
from .variables import Variable

MAX_CELLS = 10**8
_USUAL_STEPS = 6


@dataclass(frozen=True)
class Choices:
    """All that a user can say about a model. The last four are keyed by column or category."""

    formula: str
    weights: str | None = None
    baseline: object = None
    decimal: str | None = None
    codings: Mapping[str, str] = field(default_factory=dict)
    references: Mapping[str, object] = field(default_factory=dict)
    orders: Mapping[str, Sequence[object]] = field(default_factory=dict)
    logits: Mapping[Any, str] = field(default_factory=dict)


class Study:
    def __init__(self, data: Source, said: Choices, progress: Progress = quietly) -> None:
        self.said, self.progress = said, progress
        left, right = sides(said.formula, "y ~ x + f")
        expected = [*mentioned(said.formula), *filter(None, [said.weights])]
        table = open_table(data, "the data", expected, said.decimal)
        words = self._words = Vocabulary(table.header, table.name)
        self.header = table.header
        weights = None if said.weights is None else words.column(said.weights)
        responses = words.responses(left)
        taken = [name for code in responses for name in words.columns(code)]
        terms = {
            key: words.terms(
                text.rpartition("~")[2] if key is not None else text, [*taken, weights]
            )
            for key, text in {None: right, **said.logits}.items()
        }
        codes = list(dict.fromkeys(c for each in terms.values() for term in each for c in term))
        self.predictors = list(dict.fromkeys(n for code in codes for n in words.columns(code)))
        if both := set(taken) & set(self.predictors):
            raise CannotCheck(f"{both.pop()} is both the response and a predictor")
        declared = self._declared(
            [*codes, *responses], responses[0] if len(responses) == 1 else None
        )
        used = list(dict.fromkeys([*taken, *self.predictors, *filter(None, [weights])]))
        numbers = {
            n for code, d in declared.items() if not d.is_factor for n in words.columns(code)
        }
        numbers |= {n for c in declared if not words.is_column(c) for n in words.columns(c)}
        self.frame = table.read(used, set(used) - numbers - {weights}, progress)
        self.kept = _complete_rows(self.frame)
        with refusing():
            self.variables = {
                code: Variable(code, words, self.frame, self.kept, declared[code])
                for code in declared
            }
            outcome = self._outcome = [self.variables.pop(code) for code in responses]
            self.response = outcome[0].name
            self.categories, self.unweighted, self.weights = response_counts(
                outcome, None if weights is None else self.frame.loc[self.kept, weights]
            )
            chosen = outcome[0].declared.reference if said.baseline is None else said.baseline
            self.baseline = self.categories[0] if chosen is None else self.category(chosen)
            each = {key: design_columns(terms[key], self.variables) for key in terms}
        self.columns = {name: each[None] for name in self.categories if name != self.baseline}
        for key in said.logits:
            if self.category(key) == self.baseline:
                raise CannotCheck(f"{self.baseline} is the baseline, so it has no logit of its own")
            self.columns[self.category(key)] = each[key]
        self._require_size()

    def category(self, name: object) -> str:
        if (found := among(self.categories).find(str(name))) is None:
            raise CannotCheck(
                f"there is no category {quoted(str(name))}: {choices(str(name), self.categories)}"
            )
        return found

    @cached_property
    def counts(self) -> Array:
        return self.unweighted if self.weights is None else self.unweighted * self.weights[:, None]

    def blocks(self, columns: Mapping[str, Sequence[Column]]) -> list[Array]:
        return self.blocks_at(columns, lambda variable: variable.values, len(self.unweighted))

    def blocks_at(
        self, columns: Mapping[str, Sequence[Column]], values: Values, rows: int
    ) -> list[Array]:
        """In the order of the categories. Logits with the same columns share one array."""
        each = [tuple(columns[name]) for name in self.categories if name in columns]
        made = {key: matrix(key, values, rows) for key in set(each)}
        return [made[key] for key in each]

    def fit(self) -> numeric.Fit:
        steps = count(1)

        def stepped() -> None:
            done = next(steps)
            self.progress("fitting", done, max(done + 1, _USUAL_STEPS))

        names = {logit: list(map(column_name, each)) for logit, each in self.columns.items()}
        try:
            model = Model(self.categories, self.baseline, names)
            return numeric.fit(model, self.blocks(self.columns), self.counts, stepped)
        except ModelError as error:
            raise CannotCheck(" ".join([f"{error}.", *self.doubts()])) from None

    def doubts(self) -> list[str]:
        """Labels that may be slips of the hand."""
        factors = [each for each in (*self._outcome, *self.variables.values()) if each.levels]
        notes = []
        for each in factors:
            if similar := alike(each.levels):
                notes.append(f"In {each.name}, these are alike but kept apart: {listed(similar)}.")
            for at in np.flatnonzero(np.bincount(each.values) == 1)[:1]:
                row = int((each.values == at).argmax())
                if self.counts[row].sum() <= 1 or len(each.values) > 10 * len(each.levels):
                    level = quoted(each.levels[at])
                    notes.append(f"In {each.name}, only row {each.rows[row]} has {level}.")
        return notes

    def _declared(self, codes: Sequence[str], response: str | None) -> dict[str, Declared]:
        """What the options say about each variable."""
        words, said = self._words, self.said
        declared = {
            code: Declared(is_factor=code == response or words.makes_a_factor(code) or None)
            for code in codes
        }
        code_of = {words.columns(code)[0]: code for code in codes if words.is_column(code)}
        options: dict[str, Mapping[str, Any]] = {
            "scheme": said.codings,
            "reference": said.references,
            "order": said.orders,
        }
        for option, settings in options.items():
            for name, value in settings.items():
                if (code := code_of.get(words.column(name))) is None:
                    raise CannotCheck(f"{name} is given a coding, but is no factor of the formula")
                declared[code] = declared[code].updated(Declared(is_factor=True, **{option: value}))
        return declared

    def _require_size(self) -> None:
        widths = [len(each) for each in self.columns.values()]
        if sum(widths) > MAX_COEFFICIENTS:
            raise CannotCheck(
                f"{len(self.categories)} categories and {max(widths)} columns make {sum(widths)} "
                f"coefficients, past the limit of {MAX_COEFFICIENTS}"
            )
        if len(self.unweighted) * max(widths) > MAX_CELLS:
            raise CannotCheck(
                f"{len(self.unweighted)} rows of {max(widths)} columns are past the limit of "
                f"{MAX_CELLS:,} entries in the design"
            )


@contextmanager
def refusing() -> Iterator[None]:
    """The reference's refusals are the user's errors."""
    try:
        yield
    except ModelError as error:
        raise CannotCheck(str(error)) from None


def _complete_rows(frame: pd.DataFrame) -> Array:
    present = frame.notna()
    if len(empty := frame.columns[~present.any()]):
        raise CannotCheck(f"the column {quoted(empty[0])} has no values")
    kept: Array = np.asarray(present.all(axis=1))
    if not kept.any():
        raise CannotCheck(f"every row lacks one of {listed(list(frame.columns[~present.all()]))}")
    return kept
