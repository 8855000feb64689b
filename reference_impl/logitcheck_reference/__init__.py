"""Baseline-category multinomial logit models, exactly and at scale.

Describe a model with `Model` and `Factor`, then compute with `logitcheck_reference.exact`
(sympy) or `logitcheck_reference.numeric` (NumPy). The two offer the same names.
"""

from .errors import (
    CovarianceError,
    EntryError,
    LabelError,
    ModelError,
    RankError,
    SeparationError,
    ShapeError,
    SpanError,
)
from .inference import Inference
from .labelled import Labelled
from .model import Model
from .structure.codings import Custom, Difference, Factor, Helmert, Polynomial, Sum, Treatment

__all__ = [
    "CovarianceError",
    "Custom",
    "Difference",
    "EntryError",
    "Factor",
    "Helmert",
    "Inference",
    "LabelError",
    "Labelled",
    "Model",
    "ModelError",
    "Polynomial",
    "RankError",
    "SeparationError",
    "ShapeError",
    "SpanError",
    "Sum",
    "Treatment",
]
