"""Machine-checked identities. Each states its true scope, and has a false twin that must fail."""

from . import all_dimensions, all_sizes, bounded_designs, bounded_pairs
from .proof import PROOFS, Outcome, Proof

__all__ = [
    "PROOFS",
    "Outcome",
    "Proof",
    "all_dimensions",
    "all_sizes",
    "bounded_designs",
    "bounded_pairs",
]
