"""Wald inference on one linear combination of the coefficients."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from .errors import EntryError
from .labelled import align, format_entry

FIELDS = ("estimate", "variance", "se", "lower", "upper", "exp_estimate", "exp_lower", "exp_upper")


@dataclass(frozen=True, repr=False)
class Inference(ABC):
    """An estimate on the log scale with its interval, and both exponentiated.

    `quantity` says what the exponentiated estimate is, such as "odds of bus against car".
    """

    quantity: str
    estimate: Any
    variance: Any
    level: Any

    def __post_init__(self) -> None:
        if not 0 < self.level < 1:
            raise EntryError(f"the confidence level must lie between 0 and 1, got {self.level}")

    @staticmethod
    @abstractmethod
    def _sqrt(value: Any) -> Any: ...

    @staticmethod
    @abstractmethod
    def _exp(value: Any) -> Any: ...

    @property
    @abstractmethod
    def quantile(self) -> Any:
        """The standard normal quantile at (1 + level)/2."""

    @cached_property
    def se(self) -> Any:
        return self._sqrt(self.variance)

    @cached_property
    def lower(self) -> Any:
        return self.estimate - self.quantile * self.se

    @cached_property
    def upper(self) -> Any:
        return self.estimate + self.quantile * self.se

    @property
    def exp_estimate(self) -> Any:
        return self._exp(self.estimate)

    @property
    def exp_lower(self) -> Any:
        return self._exp(self.lower)

    @property
    def exp_upper(self) -> Any:
        return self._exp(self.upper)

    def as_dict(self) -> dict[str, Any]:
        return {field: getattr(self, field) for field in FIELDS}

    def __repr__(self) -> str:
        table = align([[field, format_entry(value)] for field, value in self.as_dict().items()])
        return f"log {self.quantity}, at level {self.level}\n{table}"
