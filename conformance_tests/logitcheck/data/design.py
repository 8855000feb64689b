"""The columns of a design. Each is a product of one column from each of some variables."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations, product
from math import prod

import numpy as np

from logitcheck_reference.structure import Array
from logitcheck_reference.structure.codings import INTERCEPT

from ..errors import CannotCheck
from .formula import Term
from .variables import Variable

MAX_COEFFICIENTS = 2000
Values = Callable[[Variable], Array]
"""A variable's values in the rows that are wanted."""


@dataclass(frozen=True, eq=False)
class Part:
    """One column of a variable: a factor's value at each level, or the index of a numeric one."""

    variable: Variable
    name: str
    picks: Array | int

    def of(self, values: Array) -> Array:
        return values[:, self.picks] if isinstance(self.picks, int) else self.picks[values]


Column = tuple[Part, ...]


def column_name(column: Column) -> str:
    return ":".join(part.name for part in column) or INTERCEPT


def matrix(columns: Sequence[Column], values: Values, rows: int) -> Array:
    design = np.ones((rows, len(columns)), order="F")
    variables = {part.variable for column in columns for part in column}
    known = {variable: values(variable) for variable in variables}
    with np.errstate(over="ignore"):
        for at, column in enumerate(columns):
            for part in column:
                design[:, at] *= part.of(known[part.variable])
    return design


def design_columns(terms: Sequence[Term], variables: Mapping[str, Variable]) -> list[Column]:
    """Columns that span the terms, with none to spare."""
    columns: list[Column] = []
    spanned: set[frozenset[Variable]] = set()
    for term in terms:
        members = [variables[code] for code in term]
        for piece in _pieces(members, spanned):
            parts = [_parts(each, piece[each]) for each in members if each in piece]
            if len(columns) + prod(map(len, parts)) > MAX_COEFFICIENTS:
                raise CannotCheck(f"the model is past the limit of {MAX_COEFFICIENTS} coefficients")
            columns += product(*parts)
    if not columns:
        raise CannotCheck("the formula has no terms")
    return columns


def _pieces(
    members: Sequence[Variable], spanned: set[frozenset[Variable]]
) -> Iterator[dict[Variable, bool]]:
    """What a term adds to those before it. True marks a factor with a column for every level.

    A term spans the contrasts of each subset of its factors. Two subsets that differ by one factor
    join into that factor's indicators.
    """
    numbers = [each for each in members if not each.levels]
    factors = [each for each in members if each.levels]
    pieces: list[dict[Variable, bool]] = []
    for size in range(len(factors) + 1):
        for subset in combinations(factors, size):
            if (key := frozenset([*numbers, *subset])) not in spanned:
                spanned.add(key)
                pieces.append(dict.fromkeys([*numbers, *subset], False))
    for factor in factors:
        for piece in [each for each in pieces if each.get(factor) is False]:
            if (rest := {k: full for k, full in piece.items() if k is not factor}) in pieces:
                pieces.remove(rest)
                piece[factor] = True
    yield from pieces


def _parts(variable: Variable, full: bool) -> list[Part]:
    name = variable.name
    if not variable.levels:
        width = variable.values.shape[1]
        return [Part(variable, f"{name}[{k + 1}]" if width > 1 else name, k) for k in range(width)]
    indicators = [f"{name}[{level}]" for level in variable.levels], np.eye(len(variable.levels))
    names, table = indicators if full else variable.coding()
    return [Part(variable, *each) for each in zip(names, table.T, strict=True)]
