"""A fault, and its forms: small departures from the reference."""

import inspect
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache, partial
from typing import Any

from logitcheck_reference.structure import Array

from ..adapters import reference
from ..cases.axes import widths
from ..cases.case import Args

DESIGNS = ("design", "constrained_design")
PAIRWISE = ("log_odds", "log_odds_ratio")
INFERENCES = ("wald", *PAIRWISE)
MAPS = ("recode", "rebase")


class Refuses(Exception):
    """Raised by a form whose mistake is to refuse. Any other error means it does not apply."""


@dataclass(frozen=True)
class Asked:
    """A request, with its numbers as floats."""

    operation: str
    args: Args

    def __getitem__(self, name: str) -> Any:
        return self.args[name]

    def but(self, **changes: Any) -> "Asked":
        return Asked(self.operation, self.args | changes)

    def right(self, operation: str | None = None, /, **changes: Any) -> Any:
        """The reference's answer, to this operation or another, with some arguments changed."""
        function = getattr(reference, operation or self.operation)
        args = self.args | changes
        return function(**{name: args[name] for name in _parameters(function)})

    @property
    def widths(self) -> list[int]:
        return widths(self.args)


@cache
def _parameters(function: Callable[..., Any]) -> list[str]:
    return list(inspect.signature(function).parameters)


Departure = Callable[[Asked], Any]
Signature = Callable[[Asked, dict[str, Array], dict[str, Array]], bool | None]
"""Given a request, a wrong answer and the right one, by field: does the answer bear this mark?

None means that this answer cannot tell.
"""


@dataclass(frozen=True, eq=False)
class Form:
    fault: "Fault"
    name: str
    operation: str
    depart: Departure
    signature: Signature | None = None
    """For a mistake whose digits cannot be reproduced, such as rounding error."""
    lenient: bool = False
    """It answers some inputs that are invalid."""
    singular: bool = False
    """It is wrong on one input only, so there are no fresh cases to confirm it on."""

    def __str__(self) -> str:
        return f"{self.fault.id}/{self.name}/{self.operation}"


FAULTS: dict[str, "Fault"] = {}


@dataclass(eq=False)
class Fault:
    id: str
    explanation: str
    fix: str
    conventional: bool = False
    """A library may work this way on purpose, if it declares so."""
    forms: list[Form] = field(default_factory=list)

    def __post_init__(self) -> None:
        FAULTS[self.id] = self

    def form(self, *operations: str, **traits: Any) -> Callable[[Departure], Departure]:
        def register(depart: Departure) -> Departure:
            self.add(depart.__name__, operations, depart, **traits)
            return depart

        return register

    def add(self, name: str, operations: Iterable[str], depart: Departure, **traits: Any) -> None:
        self.forms += [Form(self, name, operation, depart, **traits) for operation in operations]

    def vary(
        self,
        operations: Sequence[str],
        depart: Callable[[Asked, Any], Any],
        variants: Mapping[str, Callable[..., Any] | str | int],
        **traits: Any,
    ) -> None:
        """One form for each variant, which `depart` gets after the request."""
        for name, variant in variants.items():
            self.add(name, operations, partial(_with_variant, depart, variant), **traits)


def _with_variant(depart: Callable[[Asked, Any], Any], variant: Any, asked: Asked) -> Any:
    return depart(asked, variant)


def each_field(result: Any, change: Callable[[Any], Any]) -> Any:
    if isinstance(result, dict):
        return {name: change(value) for name, value in result.items()}
    return change(result)
