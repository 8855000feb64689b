"""Generated cases, each judged against the oracle."""

from collections.abc import Iterator, Mapping, Sequence

from ..cases.case import Case
from ..cases.labels import LOOKALIKES
from ..cases.numbers import Tier
from ..cases.sampler import ALL_TIERS, Sampler
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from ..specification import requirements
from .check import Check, Draw, Finding, Trial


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
    ) -> None:
        self.operation, self.draw, self.share, self.tiers = operation, draw, share, tiers
        parts = {judged: None} if isinstance(judged, str) else judged
        self._parts = {f"{operation.name}.{name}": fields for name, fields in parts.items()}
        self._accuracy = f"{operation.name}.accuracy"
        self._has_accuracy = self._accuracy in requirements()
        self.requirements = [*self._parts, *[self._accuracy] * self._has_accuracy]

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        yield self.trial(sampler.case(self.operation.name, self.draw(sampler)))

    def trial(self, case: Case) -> Trial:
        return Trial([(self.operation, case)], self._findings)

    def requirement_of(self, field: str) -> str:
        return next(name for name, own in self._parts.items() if own is None or field in own)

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
