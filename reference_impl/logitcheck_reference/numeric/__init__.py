"""The model in float64, at scale: sparse designs, stable probabilities, all pairs at once."""

from .arithmetic import FLOATS
from .designs import coding, constrained_design, design, permutation, reparameterization
from .estimates import Estimates
from .fitting import Fit, fit

contrast = FLOATS.contrast
constraint_matrix = FLOATS.constraint_matrix
rebasing_matrix = FLOATS.rebasing_matrix

__all__ = [
    "Estimates",
    "Fit",
    "coding",
    "constrained_design",
    "constraint_matrix",
    "contrast",
    "design",
    "fit",
    "permutation",
    "rebasing_matrix",
    "reparameterization",
]
