"""The model in exact arithmetic, on sympy matrices.

An entry is an int, a Fraction, a sympy expression, a float read as it is written (0.2 is 1/5),
or a string that holds one number ("3/8") or one symbol's name ("x").
"""

from .arithmetic import EXPRESSIONS, symmetric_symbols
from .designs import coding, constrained_design, design, permutation
from .estimates import Estimates
from .saturated import saturated_fit
from .span import determinant, inverse, rank, reparameterization

contrast = EXPRESSIONS.contrast
constraint_matrix = EXPRESSIONS.constraint_matrix
rebasing_matrix = EXPRESSIONS.rebasing_matrix

__all__ = [
    "Estimates",
    "coding",
    "constrained_design",
    "constraint_matrix",
    "contrast",
    "design",
    "determinant",
    "inverse",
    "permutation",
    "rank",
    "rebasing_matrix",
    "reparameterization",
    "saturated_fit",
    "symmetric_symbols",
]
