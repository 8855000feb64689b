"""Inputs that must be refused."""

from collections.abc import Iterator, Sequence

from ..cases.case import Spoiler
from ..cases.sampler import Sampler
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from .check import Check, Draw, Finding, Trial, suits

_MAX_COEFFICIENTS = 22


class Refusal(Check):
    """The valid case is asked too: to refuse both shows nothing about the flaw."""

    share = 0.08
    tiers = ("dyadic",)

    def __init__(
        self, operation: Operation, name: str, draw: Draw, spoilers: Sequence[Spoiler]
    ) -> None:
        self.operation, self.draw, self.spoilers = operation, draw, spoilers
        self.requirements = [f"{operation.name}.{name}"]

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        if sum(sampler.shape.widths) > _MAX_COEFFICIENTS:
            return
        if sampler.mood == "usual" and sampler.in_rotation("mood", [False, True]):
            sampler.mood = "degenerate"  # A shortcut for a special case tends to skip the checks.
        valid = sampler.case(self.operation.name, self.draw(sampler))
        spoiled = filter(None, (spoiler.spoil(valid) for spoiler in self.spoilers))
        if invalid := [case for case in spoiled if suits(self.operation, case, sampler)]:
            yield Trial(
                [(self.operation, c) for c in (valid, *invalid)], self._findings, controls=1
            )

    def _findings(self, exchanges: Sequence[Exchange]) -> Iterator[Finding]:
        control, *others = exchanges
        for exchange in others:
            mark = exchange.worst()
            if mark.grade is Grade.RIGHT and control.refusal is not None:
                mark = Mark(Grade.UNJUDGED, "it refuses the valid input too")
            elif mark.grade is Grade.RIGHT and control.unsupported:
                mark = control.worst()
            yield Finding(self.name, mark, exchange)
