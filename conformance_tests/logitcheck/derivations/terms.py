"""Expressions that carry their values, so that an equation is checked as it is written."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import groupby, pairwise
from typing import Any

import sympy

from logitcheck_reference import Labelled
from logitcheck_reference.labelled import Coefficient, StackedRows

from ..errors import CannotCheck
from .document import Atom, Grid, Math, Side, Step, Value, notation, sentence
from .printing import printed

MAX_ORDER = 40
_MAX_WIDTH = 1200
"""Characters across a matrix. TeX cannot measure a box much wider."""


class FalseEquation(AssertionError):
    """A derivation is wrong. It is never printed."""


@dataclass(frozen=True)
class Term:
    """Its value is worked out by plain sympy arithmetic, apart from the reference's own."""

    value: Any
    atoms: Sequence[Atom]
    is_sum: bool = False

    @property
    def _factor(self) -> list[Atom]:
        return [Math("("), *self.atoms, Math(")")] if self.is_sum else list(self.atoms)

    def __mul__(self, other: "Term") -> "Term":
        product = self.value * other.value
        if getattr(product, "shape", None) == (1, 1):
            product = product[0]
        return Term(product, [*self._factor, Math("·"), *other._factor])

    def __add__(self, other: "Term") -> "Term":
        return Term(self.value + other.value, [*self.atoms, Math("+"), *other._factor], True)

    def __sub__(self, other: "Term") -> "Term":
        return Term(self.value - other.value, [*self.atoms, Math("−"), *other._factor], True)

    def __truediv__(self, other: "Term") -> "Term":
        whole = replace(other, is_sum=not (other.value.is_Integer or other.value.is_Symbol))
        return Term(self.value / other.value, [*self._factor, Math("/"), *whole._factor])

    @property
    def T(self) -> "Term":
        return Term(self.value.T, [*self._factor, Math("′")])

    def of(self, function: str) -> "Term":
        """exp, log, det or √ of it."""
        apply = {"exp": sympy.exp, "log": sympy.log, "det": sympy.det, "√": sympy.sqrt}[function]
        return Term(apply(self.value), [Math(function), Math("("), *self.atoms, Math(")")])


def _value(source: Any) -> Any:
    return source.values if isinstance(source, Labelled) else sympy.S(source)


def name(text: str, value: Any, label: str = "") -> Term:
    """A symbol that stands for a value. `label` is a subscript in the user's words."""
    atoms = [Math(text, label)] if label else notation(text)
    return Term(_value(value), atoms)


def shown(source: Any, labels: bool = True) -> Term:
    """A value written out: a number, an expression, a matrix, or a matrix with its labels."""
    value = _value(source)
    if not value.is_Matrix:
        return Term(value, [printed(value)], bool(value.is_Add or value.could_extract_minus_sign()))
    require_fits(*value.shape)
    rows, columns = (
        (source.rows, source.columns or ()) if isinstance(source, Labelled) else ((), ())
    )
    grid = Grid(_entries(value), row_rules=_rules(rows), column_rules=_rules(columns))
    if labels:
        grid.rows, grid.columns = list(map(str, rows)), list(map(str, columns))
    return Term(value, [grid])


def bare(source: Any) -> Term:
    return shown(source, labels=False)


def require_fits(rows: int, columns: int) -> None:
    if max(rows, columns) > MAX_ORDER:
        raise CannotCheck(
            f"a {rows} × {columns} matrix is too large to typeset: the limit is {MAX_ORDER} rows "
            f"and {MAX_ORDER} columns"
        )


def _entries(matrix: Any) -> list[list[Value]]:
    entries = [list(map(printed, row)) for row in matrix.tolist()]
    width = sum(max(len(entry.text) for entry in column) for column in zip(*entries, strict=True))
    if width > _MAX_WIDTH:
        raise CannotCheck(
            f"a matrix {width:,} characters wide is too large to typeset: use numbers in place of "
            "some symbols, or a smaller model"
        )
    return entries


def _rules(labels: Sequence[Any]) -> list[int]:
    """Between logits, or between observations where the rows go by observation."""
    if isinstance(labels, StackedRows):
        groups = [row.logit if labels.order == "logit" else row.observation for row in labels]
    elif labels and isinstance(labels[0], Coefficient):
        groups = [each.logit for each in labels]
    else:
        return []
    if all(len(list(same)) == 1 for _, same in groupby(groups)):
        return []
    return [at + 1 for at, (before, after) in enumerate(pairwise(groups)) if before != after]


@lru_cache(maxsize=4096)
def is_zero(value: Any) -> bool:
    """True only where sympy can show it. The cheapest ways come first."""
    for rewrite in (
        sympy.expand,
        lambda each: sympy.expand(sympy.expand_log(each, force=True, factor=True)),
        sympy.cancel,
        sympy.simplify,
    ):
        if value == 0 or rewrite(value) == 0:
            return True
    return False


def equation(*terms: Term) -> list[Side]:
    """The terms in a chain of equals signs, with decimals after whatever has them."""
    for left, right in pairwise(terms):
        first, second = (
            sympy.Matrix([t.value]) if not t.value.is_Matrix else t.value for t in (left, right)
        )
        if first.shape != second.shape or not all(map(is_zero, first - second)):
            raise FalseEquation(f"{left.value} is not {right.value}")
    # A side that only repeats the one before says nothing.
    written = [atoms for atoms, _ in groupby(list(term.atoms) for term in terms)]
    sides = [Side("=" if at else "", atoms) for at, atoms in enumerate(written)]
    return sides + _decimals(terms[-1].value)


def _decimals(value: Any) -> list[Side]:
    entries = list(value) if value.is_Matrix else [value]
    plain = all(each.is_Rational for each in entries) if value.is_Matrix else value.is_Integer
    if plain or not all(each.is_number for each in entries):
        return []
    if value.is_Matrix:
        return [Side("≈", [Grid([[_decimal(each) for each in row] for row in value.tolist()])])]
    decimal = _decimal(value)
    exact = value.is_Rational and sympy.Rational(decimal.text) == value
    return [Side("=" if exact else "≈", [decimal])]


def _decimal(value: Any) -> Value:
    rounded = value.evalf(6) if value != 0 else value
    text = sympy.sstr(rounded, full_prec=False).removesuffix(".0").removesuffix(".")
    latex = sympy.latex(rounded) if "e" in text else text
    return Value(text, latex, f"<mn>{text.replace('-', '−')}</mn>")


def step(
    template: str, *labels: object, show: Sequence[list[Side]] = (), given: bool = False
) -> Step:
    return Step(sentence(template, *labels), list(show), given)


def define(text: str, value: Any, label: str = "") -> list[Side]:
    return equation(name(text, value, label), shown(value))
