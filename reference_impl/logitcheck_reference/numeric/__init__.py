"""The model in float64, at scale: sparse designs, stable probabilities, all pairs at once."""

from .arithmetic import FLOATS
from .designs import coding, constrained_design, design, permutation, reparameterization
from .estimates import Estimates

contrast = FLOATS.contrast
constraint_matrix = FLOATS.constraint_matrix
rebasing_matrix = FLOATS.rebasing_matrix

__all__ = [
    "Estimates",
    "coding",
    "constrained_design",
    "constraint_matrix",
    "contrast",
    "design",
    "permutation",
    "rebasing_matrix",
    "reparameterization",
]
