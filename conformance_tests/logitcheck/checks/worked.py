"""The specification's worked examples, judged against its own stated figures."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from flint import arb

from ..cases.case import Case, exact_number, from_json
from ..cases.sampler import Sampler
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from ..judging.precision import Precision
from ..judging.quantity import WHOLE, Band, Expected, Quantity, floats
from ..specification import ExampleCase, examples
from .check import Check, Finding, Trial, suitable
from .sampled import at_must


class Worked(Check):
    def __init__(self, operation: Operation) -> None:
        self.operation = operation
        self.requirements = [f"{operation.name}.examples"]
        every = (case for example in examples().values() for case in example.cases)
        self.cases = [case for case in every if case.operation == operation.name]

    def size(self, cases: int) -> int:
        return len(self.cases)

    def trials(self, sampler: Sampler, count: int) -> Iterator[Trial]:
        return suitable(self.draw_trials(sampler), sampler, count)

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        for example in self.cases:
            case = Case(example.operation, from_json(example.args)).in_arithmetic(
                sampler.arithmetic
            )
            figures = self._figures(example, case, sampler.precision)
            yield Trial([(self.operation, case)], self._findings, figures)

    def _figures(self, example: ExampleCase, case: Case, precision: Precision) -> Expected:
        """The oracle lends only the width of each band. Its centre is the stated figure."""
        oracle = self.operation.expect(case, precision)
        stated = stated_figures(example, self.operation)
        return {name: _centred(oracle[name], figure, precision) for name, figure in stated.items()}

    def _findings(self, exchanges: Sequence[Exchange]) -> Iterator[Finding]:
        yield Finding(self.name, at_must(exchanges[0].worst()), exchanges[0])


def stated_figures(example: ExampleCase, operation: Operation) -> dict[str, Any]:
    fields = {WHOLE: example.result} if WHOLE in operation.result else example.result
    return {name: np.array(_figure(value), dtype=object) for name, value in fields.items()}


def _figure(stated: Any) -> Any:
    """A rational, or a table such as {exp = "3/5"} or {sqrt = "1/2", times = -1}."""
    if isinstance(stated, list):
        return list(map(_figure, stated))
    if not isinstance(stated, dict):
        return exact_number(stated)
    ((function, argument),) = ((name, x) for name, x in stated.items() if name != "times")
    apply = {"exp": arb.exp, "log": arb.log, "sqrt": arb.sqrt}[function]
    return apply(arb(exact_number(argument))) * exact_number(stated.get("times", 1))


def _centred(quantity: Quantity, figure: Any, precision: Precision) -> Quantity:
    value = floats(figure)
    if precision.arithmetic == "float32":
        value = floats(value.astype(np.float32))
    band = Band(value - quantity.radius, value + quantity.radius)
    exact = None if quantity.exact is None else figure[()]
    return replace(quantity, value=value, should=band, must=band, exact=exact)
