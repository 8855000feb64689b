"""Proved identities, checked among a candidate's own answers."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np

from ..cases.case import Args
from ..cases.numbers import Tier
from ..cases.sampler import Sampler
from ..judging.answers import Grade, Mark, is_exact
from ..judging.claims import Claim
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from ..judging.quantity import WHOLE
from .check import Check, Finding, Trial

Sides = tuple[Claim, Claim]


class Answer(dict[str, Claim]):
    """The fields of an answer that can be held to a bound."""

    def __init__(self, exchange: Exchange) -> None:
        self.exchange = exchange
        for name, actual in exchange.answer.items():
            quantity = exchange.expected[name]
            may_overflow = np.any(quantity.must.high > exchange.precision.largest)
            if not (quantity.vacuous or quantity.may_be_nan or may_overflow):
                exact = is_exact(quantity, exchange.precision)
                self[name] = Claim(actual[()], quantity.radius * (not exact))

    @property
    def whole(self) -> Claim:
        return self[WHOLE]

    def given(self, name: str) -> Claim:
        return Claim.known(self.exchange.case[name])


@dataclass
class Relation:
    questions: list[tuple[Operation, Args]]
    sides: Callable[..., Iterable[Sides]]
    """From one `Answer` for each question, the pairs that must be equal."""


def same_fields(first: Answer, second: Answer) -> Iterator[Sides]:
    return ((first[name], second[name]) for name in first if name in second)


class Identity(Check):
    """Inputs are small dyadics by default, so that related cases are related exactly."""

    share = 0.15

    def __init__(
        self,
        operation: Operation,
        name: str,
        draw: Callable[[Sampler], Relation],
        needs: Sequence[Operation] = (),
        tiers: Sequence[Tier] = ("dyadic",),
    ) -> None:
        self.operation, self.draw, self.needs, self.tiers = operation, draw, needs, tiers
        self.requirements = [f"{operation.name}.{name}"]

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        sampler.at_most(12)
        relation = self.draw(sampler)
        questions = [(op, sampler.case(op.name, args)) for op, args in relation.questions]
        yield Trial(questions, partial(self._findings, relation))

    def _findings(self, relation: Relation, exchanges: Sequence[Exchange]) -> Iterator[Finding]:
        wrong = [each for each in exchanges if each.worst().grade is Grade.WRONG]
        culprit = next(iter(wrong), exchanges[0])
        yield Finding(self.name, self._mark(relation, exchanges, wrong), culprit)

    def _mark(
        self, relation: Relation, exchanges: Sequence[Exchange], wrong: Sequence[Exchange]
    ) -> Mark:
        for each in wrong:
            if each.operation is not self.operation:
                return Mark(Grade.UNJUDGED, f"it rests on `{each.operation.name}`, which is wrong")
        for each in wrong:
            numbers = (np.asarray(array, float) for array in each.answer.values())
            if any(mark.grade is Grade.WRONG and mark.reason for mark in each.marks.values()):
                return each.worst()
            if not all(np.isfinite(array).all() for array in numbers):
                return each.worst()
        for each in exchanges:
            if each.worst().grade is Grade.UNJUDGED:
                return each.worst()
        answers = list(map(Answer, exchanges))
        sides = list(relation.sides(*answers)) if all(answers) else []
        if not sides:
            return Mark(Grade.UNJUDGED, "its answers lack the fields that the identity relates")
        if all(left.agrees_with(right) for left, right in sides):
            return Mark(Grade.RIGHT)
        return Mark(Grade.WRONG, "" if wrong else "gave answers that contradict each other")
