"""One question for a candidate, in the specification's own conventions."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cached_property
from typing import Any, Self

import numpy as np

from logitcheck_reference.certified.rationals import rational, rationals
from logitcheck_reference.structure import Array
from logitcheck_reference.structure.labels import Response

from ..protocol.messages import Arithmetic
from .axes import ARGUMENT_AXES, COUNTS, PER_LOGIT, widths

Args = dict[str, Any]


@dataclass(frozen=True, eq=False)
class Case:
    """Arrays hold float64, or flint rationals for an exact candidate.

    `invalid` says what is wrong with an input that is to be refused.
    """

    operation: str
    args: Args
    invalid: str | None = None
    origin: "tuple[Case, Spoiler] | None" = None
    """How an invalid case was made from a valid one."""

    def __getitem__(self, name: str) -> Any:
        return self.args[name]

    def but(self, **changes: Any) -> Self:
        return replace(self, args=self.args | changes)

    def in_arithmetic(self, arithmetic: Arithmetic) -> Self:
        """The case with each number as a candidate with this arithmetic holds it."""
        if arithmetic == "exact":
            args = map_numbers(self.args, rationals)
            if isinstance(self.args.get("level"), float):
                args["level"] = rational(Fraction(str(self["level"])))
            return replace(self, args=args)
        held = map_numbers(self.args, lambda array: array.astype(arithmetic).astype(float))
        return replace(self, args=held)

    @cached_property
    def exact(self) -> Args:
        return map_numbers(self.args, rationals)

    @cached_property
    def floats(self) -> Args:
        return map_numbers(self.args, lambda array: np.asarray(array, float))

    @cached_property
    def response(self) -> Response:
        return Response(self["categories"], self["baseline"])

    @property
    def is_shared(self) -> bool:
        """Whether all logits have the same predictors."""
        lists = [self[name] for name in PER_LOGIT if name in self.args]
        if not lists and "categories" in self.args:
            return bool(self.invalid) or len(widths(self.args)) == len(self["categories"]) - 1
        return all(np.array_equal(arrays[0], each) for arrays in lists for each in arrays[1:])

    @cached_property
    def size(self) -> int:
        """How many numbers and labels a reader has to take in."""
        size = int(self.args.get("n", 0) * self.args.get("logits", 0))
        for name, value in self.args.items():
            size += sum(each.size for each in value) if name in PER_LOGIT else _count(value)
        return size


@dataclass(frozen=True)
class Spoiler:
    """Turns valid arguments into invalid ones, or gives None where it cannot."""

    description: str
    apply: Callable[[Args], Args | None]
    hidden_by: tuple[str, ...] = ()
    """A library that restricts one of these conventions may never see the flaw, so is not asked."""

    def spoil(self, case: Case) -> Case | None:
        changes = self.apply(case.args)
        if not changes:
            return None
        return Case(case.operation, case.args | changes, self.description, (case, self))


def _count(value: Any) -> int:
    return len(value) if isinstance(value, list) else int(getattr(value, "size", 1))


def map_numbers(args: Args, convert: Callable[[Array], Array]) -> Args:
    """Convert every array of real numbers, and the level."""
    mapped = dict(args)
    for name, value in args.items():
        if name in PER_LOGIT:
            distinct = {key: convert(each) for key, each in {id(a): a for a in value}.items()}
            mapped[name] = [distinct[id(each)] for each in value]
        elif name == "level":
            mapped[name] = convert(np.array([value])).tolist()[0]
        elif name in ARGUMENT_AXES and name not in COUNTS:
            mapped[name] = convert(value)
    return mapped


def to_json(value: Any) -> Any:
    """Arguments or results as the protocol writes them, with rationals as strings."""
    if isinstance(value, np.ndarray):
        return (value.astype(str) if value.dtype == object else value).tolist()
    if isinstance(value, dict):
        return {name: to_json(each) for name, each in value.items()}
    if isinstance(value, list | tuple):
        return list(map(to_json, value))
    return value if value is None or isinstance(value, str | int | float) else str(value)


def from_json(args: Args) -> Args:
    """Arguments from their JSON, with every number exact."""
    read = dict(args)
    for name, value in args.items():
        if name in PER_LOGIT:
            read[name] = list(map(exact_array, value))
        elif name in COUNTS:
            read[name] = np.array(value, dtype=int)
        elif name in ARGUMENT_AXES:
            read[name] = exact_array(value)
        elif name == "level":
            read[name] = exact_array([value])[0]
    return read


def exact_array(values: Any) -> Array:
    array = np.array(values, dtype=object)
    exact = [exact_number(each) for each in array.flat]
    return np.fromiter(exact, object).reshape(array.shape)


def exact_number(value: Any) -> Any:
    """A number, or a string such as "-3/8", as a flint rational."""
    if isinstance(value, str):
        numerator, slash, denominator = value.partition("/")
        return rational(int(numerator)) / (int(denominator) if slash else 1)
    return rational(value)
