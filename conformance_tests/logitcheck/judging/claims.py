"""A candidate's own answers with their tolerances, for checking identities among them."""

from dataclasses import dataclass
from typing import Any, Self

import numpy as np

from logitcheck_reference.structure import Array


@dataclass(frozen=True)
class Claim:
    """If the answers meet their bounds, the truth lies within `radius` of `value`."""

    value: Any
    radius: Any

    @classmethod
    def known(cls, value: Array) -> Self:
        return cls(value, np.zeros(np.shape(value)))

    def __neg__(self) -> "Claim":
        return Claim(-self.value, self.radius)

    def __add__(self, other: "Claim") -> "Claim":
        return Claim(self.value + other.value, self.radius + other.radius)

    def __sub__(self, other: "Claim") -> "Claim":
        return self + -other

    def __matmul__(self, other: "Claim") -> "Claim":
        left, right = (np.abs(np.asarray(claim.value, float)) for claim in (self, other))
        radius = self.radius @ (right + other.radius) + left @ other.radius
        return Claim(self.value @ other.value, radius)

    def __getitem__(self, index: Any) -> "Claim":
        return Claim(self.value[index], self.radius[index])

    @property
    def T(self) -> "Claim":
        return Claim(self.value.T, self.radius.T)

    def agrees_with(self, other: "Claim") -> bool:
        difference = self - other
        within = np.abs(np.asarray(difference.value, float)) <= difference.radius
        return bool(np.all(within))
