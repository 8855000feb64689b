"""The kinds of check: worked examples, sampled cases, identities and refusals."""

from .check import Check
from .identity import Answer, Identity, Relation
from .refusal import Refusal
from .sampled import Lookalikes, Sampled
from .sequel import Sequel
from .worked import Worked

__all__ = [
    "Answer",
    "Check",
    "Identity",
    "Lookalikes",
    "Refusal",
    "Relation",
    "Sampled",
    "Sequel",
    "Worked",
]
