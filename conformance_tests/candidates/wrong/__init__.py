"""Wrong implementations, written without sight of how the suite makes its cases."""

from . import corners, fitting, inference, likelihood, maps, porting, slips, structure
from .registry import WRONG, Wrong

__all__ = [
    "WRONG",
    "Wrong",
    "corners",
    "fitting",
    "inference",
    "likelihood",
    "maps",
    "porting",
    "slips",
    "structure",
]
