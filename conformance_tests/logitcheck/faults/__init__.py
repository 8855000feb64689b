"""The catalogue of named mistakes. Each is written once, and is both a mutant and a diagnosis."""

from . import (
    blocks,
    codings,
    fitting,
    intervals,
    labels,
    leniency,
    likelihood,
    maps,
    orders,
    pairs,
    precision,
    state,
    variances,
)
from .fault import FAULTS, Asked, Fault, Form

__all__ = [
    "FAULTS",
    "Asked",
    "Fault",
    "Form",
    "blocks",
    "codings",
    "fitting",
    "intervals",
    "labels",
    "leniency",
    "likelihood",
    "maps",
    "orders",
    "pairs",
    "precision",
    "state",
    "variances",
]
