"""Claims about products of matrices, decided with sympy's matrix symbols for every dimension."""

from collections.abc import Callable
from functools import partial
from random import Random
from typing import Any

import sympy

from .proof import register

Matrices = Callable[[str, str, str], Any]
"""Makes a matrix from its name and the names of its two dimensions ("1" is 1)."""
Claim = Callable[[Matrices, bool], tuple[Any, Any]]


def _holds(claim: Claim, twin: bool) -> bool | None:
    def symbolic(name: str, *sizes: str) -> Any:
        return sympy.MatrixSymbol(
            name,
            *(
                1 if size == "1" else sympy.Symbol(size, integer=True, positive=True)
                for size in sizes
            ),
        )

    left, right = claim(symbolic, twin)
    if sympy.block_collapse(left - right).doit().expand().doit().is_ZeroMatrix:
        return True
    # Sympy's failing to simplify refutes nothing. A counterexample does.
    random = Random(0)

    def concrete(name: str, *sizes: str) -> Any:
        return sympy.ImmutableMatrix(
            *(1 if size == "1" else 3 for size in sizes), lambda *_: random.randint(-99, 99)
        )

    left, right = (
        sympy.Matrix(sympy.block_collapse(side).doit()) for side in claim(concrete, twin)
    )
    return False if left != right else None


def for_all(id: str, statement: str, twin: str, claim: Claim, assuming: str = "") -> None:
    scope = "all dimensions (matrix symbols)" + f", assuming {assuming}" * bool(assuming)
    register(id, statement, twin, scope, False, partial(_holds, claim))


def _predictors(matrix: Matrices, twin: bool) -> tuple[Any, Any]:
    z, a, beta = matrix("Z", "n", "p"), matrix("A", "p", "p"), matrix("beta", "p", "1")
    return (z * a) * ((a if twin else a.inv()) * beta), z * beta


def _variance(matrix: Matrices, twin: bool) -> tuple[Any, Any]:
    t, sigma, c = matrix("T", "N", "N"), matrix("Sigma", "N", "N"), matrix("c", "N", "1")
    recoded = (t if twin else t.T) * c
    return recoded.T * sigma * recoded, c.T * (t * sigma * t.T) * c


def _blocks(matrix: Matrices, twin: bool) -> tuple[Any, Any]:
    za, zb = matrix("z_a", "p", "1"), matrix("z_b", "q", "1")
    aa, ab, bb = matrix("S_aa", "p", "p"), matrix("S_ab", "p", "q"), matrix("S_bb", "q", "q")
    c = sympy.BlockMatrix([[za], [-zb]])
    between = za.T * ab * zb + zb.T * ab.T * za
    whole = sympy.MatMul(c.T, sympy.BlockMatrix([[aa, ab], [ab.T, bb]]), c)
    return sympy.block_collapse(whole), za.T * aa * za + zb.T * bb * zb - (
        0 if twin else 1
    ) * between


for_all(
    "recoding-any-size",
    "Z_B·γ = Z_A·β, for Z_B = Z_A·A and γ = A⁻¹·β",
    "γ = A·β",
    _predictors,
    "that A is nonsingular",
)
for_all(
    "variance-any-size",
    "c_γ′·Σ_γ·c_γ = c_β′·Σ_β·c_β, for c_γ = T′·c_β and Σ_β = T·Σ_γ·T′",
    "c_γ = T·c_β",
    _variance,
)
for_all(
    "block-form-any-size",
    "c′Σc = z_a′Σ_aa z_a + z_b′Σ_bb z_b − z_a′Σ_ab z_b − z_b′Σ_ba z_a",
    "the covariance dropped",
    _blocks,
    "that Σ_ba = Σ_ab′",
)
