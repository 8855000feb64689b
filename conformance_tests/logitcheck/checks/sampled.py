"""Generated cases, each judged against the oracle."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

import numpy as np

from ..cases.case import Args, Case
from ..cases.labels import LOOKALIKES
from ..cases.numbers import Tier
from ..cases.sampler import ALL_TIERS, Sampler
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from ..specification import requirements
from .check import Check, Draw, Finding, Trial

_ECHO_SIZE = 12


class Sampled(Check):
    """`judged` names the requirement that the whole answer serves, or maps several to their fields.

    Where the operation has an accuracy requirement, every answer serves that too.
    """

    def __init__(
        self,
        operation: Operation,
        judged: str | Mapping[str, Sequence[str]],
        draw: Draw,
        share: float = 1,
        tiers: Sequence[Tier] = ALL_TIERS,
        echoes: bool = False,
    ) -> None:
        self.echoes = echoes or tiers is ALL_TIERS
        self.operation, self.draw, self.share, self.tiers = operation, draw, share, tiers
        parts = {judged: None} if isinstance(judged, str) else judged
        self._parts = {f"{operation.name}.{name}": fields for name, fields in parts.items()}
        self._accuracy = f"{operation.name}.accuracy"
        self._has_accuracy = self._accuracy in requirements()
        self.requirements = [*self._parts, *[self._accuracy] * self._has_accuracy]

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        args = self.draw(sampler)
        yield self._trial(sampler.case(self.operation.name, args))
        small = sum(sampler.shape.widths) <= _ECHO_SIZE and sampler.shape.n <= _ECHO_SIZE
        if self.echoes and sampler.tier == "dyadic" and small:
            for echo in self._echoes(sampler, args):
                case = sampler.case(self.operation.name, echo)
                if self.operation.is_valid(case, sampler.precision):
                    yield self._trial(case)

    def _trial(self, case: Case) -> Trial:
        return Trial([(self.operation, case)], self._findings)

    def _echoes(self, sampler: Sampler, args: Args) -> Iterator[Args]:
        """Questions much like the last, which show a cache or a buffer that outlives its call."""
        widths = sampler.shape.widths
        if widths != widths[::-1] and sampler.chance(0.6):
            sampler.shape, sampler.mood = replace(sampler.shape, widths=widths[::-1]), "plain"
            yield self.draw(sampler) | {k: v for k, v in args.items() if isinstance(v, str)}
            return
        sampler.relabel()
        other = self.draw(sampler)
        if changeable := [name for name in args if _can_replace(args[name], other[name])]:
            name = sampler.in_rotation("echo", changeable)
            yield args | {name: other[name]}
        if sampler.chance(0.25):
            yield args

    def _findings(self, exchanges: Sequence[Exchange]) -> Iterator[Finding]:
        (exchange,) = exchanges
        for requirement, fields in self._parts.items():
            yield Finding(requirement, at_must(exchange.worst(fields)), exchange, fields)
        if self._has_accuracy:
            yield Finding(self._accuracy, _at_should(exchange), exchange)


class Lookalikes(Sampled):
    """Every pair of labels that is easily confused, in every role."""

    def __init__(self, operation: Operation, draw: Draw) -> None:
        super().__init__(operation, "labels", draw, share=1.6, tiers=("dyadic",))

    def trials(self, sampler: Sampler, count: int) -> Iterator[Trial]:
        # With a fixed baseline, the only label that `probabilities` reads is gone.
        unread = self.operation.name == "probabilities" and sampler.conventions.baseline != "any"
        return super().trials(sampler, 0 if unread else count)

    def size(self, cases: int) -> int:
        return min(super().size(cases), 6 * len(LOOKALIKES))


def at_must(mark: Mark) -> Mark:
    return mark._replace(grade=Grade.RIGHT) if mark.grade is Grade.IMPRECISE else mark


def _at_should(exchange: Exchange) -> Mark:
    mark = exchange.worst()
    if mark.grade is Grade.WRONG:
        return Mark(Grade.UNJUDGED, "the answer is wrong outright")
    if exchange.precision.lowered and mark.grade is not Grade.UNJUDGED:
        return Mark(Grade.UNJUDGED, f"it claims only {exchange.precision.digits:g} digits")
    return mark


def _can_replace(old: object, new: object) -> bool:
    """Whether `new` differs from `old` in its content alone."""
    if isinstance(old, list) and isinstance(new, list):
        if len(old) != len(new):
            return False
        pairs = list(zip(old, new, strict=True))
    else:
        pairs = [(old, new)]
    arrays = [(np.asarray(a), np.asarray(b)) for a, b in pairs]
    return all(a.shape == b.shape for a, b in arrays) and any((a != b).any() for a, b in arrays)
