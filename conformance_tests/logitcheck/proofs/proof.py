"""A claim, how it is decided, and what the decision is worth."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any, Literal

import sympy

from logitcheck_reference import Labelled

Outcome = Literal["proved", "refuted", "undecided", "twin not rejected", "needs z3"]
Decide = Callable[[bool], bool | None]
"""Told whether to state the false twin. True if it holds, False if not, and None if unknown."""
Equalities = Callable[[bool], Iterable[tuple[Any, Any]]]


@dataclass(frozen=True)
class Proof:
    id: str
    statement: str
    twin: str
    scope: str
    through_code: bool
    """Whether the symbols pass through the reference's own functions."""
    decide: Decide

    def check(self) -> Outcome:
        try:
            holds = self.decide(False)
        except ModuleNotFoundError as missing:
            if missing.name != "z3":
                raise
            return "needs z3"
        if holds is not True:
            return "undecided" if holds is None else "refuted"
        return "proved" if self.decide(True) is False else "twin not rejected"


PROOFS: dict[str, Proof] = {}


def register(
    id: str, statement: str, twin: str, scope: str, through_code: bool, decide: Decide
) -> None:
    PROOFS[id] = Proof(id, statement, twin, scope, through_code, decide)


def bounded(id: str, statement: str, twin: str, scope: str) -> Callable[[Equalities], Equalities]:
    """The function yields pairs that must be equal, one for each size, in symbols."""

    def decorate(equalities: Equalities) -> Equalities:
        def decide(as_twin: bool) -> bool | None:
            verdicts: list[bool | None] = []
            for left, right in equalities(as_twin):
                verdicts.append(equal(left, right))
                if verdicts[-1] is False:
                    return False
            return True if verdicts and all(verdicts) else None

        register(id, statement, twin, f"every size with {scope}; symbolic entries", True, decide)
        return equalities

    return decorate


def equal(left: Any, right: Any) -> bool | None:
    """True if the difference reduces to 0, and False only if it is not 0 at some point."""
    first, second = _matrix(left), _matrix(right)
    if first.shape != second.shape:
        return False
    verdict: bool | None = True
    for difference in first - second:
        if difference == 0 or sympy.expand(difference) == 0 or sympy.cancel(difference) == 0:
            continue
        symbols = sorted(difference.free_symbols, key=str)
        point = {each: sympy.Rational(sympy.prime(k + 1), 7 + k) for k, each in enumerate(symbols)}
        if difference.xreplace(point).is_zero is False:
            return False
        verdict = None
    return verdict


def _matrix(side: Any) -> Any:
    value = side.values if isinstance(side, Labelled) else side
    return sympy.Matrix(value if isinstance(value, list | sympy.MatrixBase) else [value])
