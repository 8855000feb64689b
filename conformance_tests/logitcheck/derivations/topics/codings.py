"""A coding, and the matrix A between two of them."""

from collections.abc import Iterator
from typing import Any

import sympy

from logitcheck_reference import Factor, Labelled, Model, Sum, Treatment, exact
from logitcheck_reference.exact.entries import read, show

from ...errors import CannotCheck
from ..document import Step
from ..givens import Givens
from ..terms import bare, define, equation, name, require_fits, shown, step
from .common import listed

_RULES = {
    "Treatment": "Each other level has an indicator column.",
    "Sum": "Each other level has an indicator column, and the reference has −1 in all of them.",
    "Helmert": "Each column sets a level against all those before it.",
    "Difference": "Each column steps up by 1 at its level, and sums to 0.",
    "Polynomial": "The columns are orthonormal polynomials in the positions of the levels.",
    "Custom": "The contrast columns are as given.",
}


def described(factor: Factor) -> str:
    scheme = type(factor.coding).__name__
    words = f"{scheme if scheme == 'Helmert' else scheme.lower()} coding"
    if not isinstance(factor.coding, Treatment | Sum):
        return words
    usual = factor.labels[0 if scheme == "Treatment" else -1]
    reference = usual if factor.coding.reference is None else factor.coding.reference
    return f"{words}, with {reference} as the reference level"


def coding(givens: Givens) -> Iterator[Step]:
    factor = givens.factor()
    require_fits(len(givens.setting.values or ()), len(factor.levels))
    table, observed = exact.coding(factor), givens.coded()
    seen = f" The observations have the levels {listed(observed.rows)}." * (
        observed.rows != table.rows
    )
    yield step(
        "The factor f has the levels {}, in {}.{}",
        listed(factor.labels),
        described(factor),
        seen,
        given=True,
    )
    yield step(
        _RULES[type(factor.coding).__name__]
        + " With the intercept, each level has one row of $T$.",
        show=[define("T", table)],
    )
    if seen:
        picks = sympy.eye(len(factor.levels))[factor.codes(observed.rows), :]
        yield step(
            "Each observation takes the row of its level.",
            show=[
                equation(
                    name("X", observed),
                    shown(Labelled(picks, observed.rows, table.rows)) * name("T", table),
                    shown(observed),
                )
            ],
        )
    if table.values.is_square:
        inverse = exact.inverse(table)
        yield step(
            "The inverse says what each coefficient means: its row weighs the logits of the "
            "levels.",
            show=[
                define("T⁻¹", inverse),
                equation(
                    name("T⁻¹", inverse) * name("T", table), name("I", sympy.eye(table.values.rows))
                ),
            ],
        )


def _two_designs(givens: Givens) -> tuple[Labelled[Any], Labelled[Any], list[Step]]:
    s = givens.setting
    if s.source is None and s.target is None:
        old, new = givens.factor(), givens.factor(other=True)
        require_fits(len(s.values or ()), len(old.levels))
        source, target = givens.coded(), givens.coded(other=True)
        if unseen := [level for level in old.labels if level not in source.rows]:
            raise CannotCheck(
                f"the level {unseen[0]!r} is never observed, so neither design has full rank, and "
                "no single A joins them"
            )
        first, second = f", in {described(old)}", f", in {described(new)}"
    elif s.source is None or s.target is None:
        raise CannotCheck("`source` and `target` must be given together")
    else:
        source, target = (
            _numbered(each, what) for each, what in ((s.source, "source"), (s.target, "target"))
        )
        first = second = ""
    return (
        source,
        target,
        [
            step("This is the first design{}.", first, show=[define("Z_A", source)], given=True),
            step("This is the second{}.", second, show=[define("Z_B", target)], given=True),
        ],
    )


def _numbered(values: Any, what: str) -> Labelled[Any]:
    matrix = show(read(values, what, 2))
    require_fits(*matrix.shape)
    return Labelled(
        matrix, range(1, matrix.rows + 1), [f"{what} {k + 1}" for k in range(matrix.cols)]
    )


def recoding(givens: Givens) -> Iterator[Step]:
    source, target, stated = _two_designs(givens)
    matrix, s = exact.reparameterization(source, target), givens.setting
    a, inverse, size = name("A", matrix), exact.inverse(matrix), matrix.values.rows
    yield from stated
    yield step(
        "Both have full column rank and the same span. So each column of $Z_B$ is one "
        "combination of "
        "the columns of $Z_A$, and these combinations are the columns of $A$.",
        show=[define("A", matrix)],
    )
    yield step(
        "Multiplying out confirms it.",
        show=[
            equation(
                name("Z_A", source) * a,
                bare(source) * bare(matrix),
                bare(target),
                name("Z_B", target),
            )
        ],
    )
    yield step(
        "Its determinant is not 0, so it has an inverse.",
        show=[
            equation(a.of("det"), shown(exact.determinant(matrix))),
            define("A⁻¹", inverse),
            equation(name("A⁻¹", inverse) * a, name("I", sympy.eye(size))),
        ],
    )
    # One logit is enough: each has its own γ, and the same A.
    symbols = [sympy.Symbol(f"gamma_{k + 1}", real=True) for k in range(size)]
    given = [] if s.coefficients is None else list(read(s.coefficients, "coefficients", 1))
    parts = [given[at : at + size] for at in range(0, len(given), size)] or [symbols]
    model = Model(range(len(parts) + 1), 0, list(target.columns or ()))
    old = exact.Estimates(model, given or symbols, s.covariance)
    new = old.recode(matrix)
    for at, part in enumerate(parts):
        gamma = Labelled(sympy.Matrix(part), matrix.columns or ())
        beta = Labelled(new.coefficients.values[at * size : (at + 1) * size, :], matrix.rows)
        which = "A logit" if len(parts) == 1 else f"Logit {at + 1}"
        yield step(
            "{} has the coefficients $γ$ in the second design.",
            which,
            show=[define("γ", gamma)],
            given=True,
        )
        yield step(
            "In the first design it has $β = A·γ$, with the same linear predictors.",
            show=[
                equation(name("β", beta), a * name("γ", gamma), shown(beta)),
                equation(
                    name("Z_A", source) * name("β", beta),
                    name("Z_B", target) * name("γ", gamma),
                    shown(Labelled((target.values * gamma.values).expand(), target.rows)),
                ),
            ],
        )
    free = Labelled(sympy.Matrix(sympy.symbols(f"beta_1:{size + 1}", real=True)), matrix.rows)
    back = Labelled((inverse.values * free.values).expand(), inverse.rows)
    yield step(
        "The inverse goes the other way, for any $β$.",
        show=[equation(name("γ", back), name("A⁻¹", inverse) * bare(free), shown(back))],
    )
    if s.covariance is not None:
        whole = a if len(parts) == 1 else name("T", sympy.diag(*[matrix.values] * len(parts)))
        before, after = old.covariance.values, new.covariance.values
        yield step("This is the covariance of $γ$.", show=[define("Σ", before, "γ")], given=True)
        yield step(
            "It is multiplied on both sides."
            + " Here $T$ has one $A$ for each logit." * (len(parts) > 1),
            show=[
                equation(
                    name("Σ", after, "β"), whole * name("Σ", before, "γ") * whole.T, shown(after)
                )
            ],
        )
