"""Estimates whose entries are exact numbers or symbols."""

from sympy import ImmutableMatrix

from ..estimates import BaseEstimates
from .arithmetic import EXPRESSIONS


class Estimates(BaseEstimates[ImmutableMatrix]):
    _arithmetic = EXPRESSIONS
