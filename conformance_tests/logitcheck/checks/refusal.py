"""Inputs that must be refused."""

from collections.abc import Iterator, Sequence
from functools import partial

from ..cases.case import Case
from ..cases.sampler import Sampler
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from .check import Check, Draw, Finding, Spoiler, Trial


class Refusal(Check):
    """The valid case is asked too: to refuse both shows nothing about the flaw."""

    share = 0.15
    tiers = ("dyadic",)

    def __init__(
        self, operation: Operation, name: str, draw: Draw, spoilers: Sequence[Spoiler]
    ) -> None:
        self.operation, self.draw, self.spoilers = operation, draw, spoilers
        self.requirements = [f"{operation.name}.{name}"]

    def size(self, cases: int) -> int:
        return max(super().size(cases), min(cases, 2 * len(self.spoilers)))

    def draw_trials(self, sampler: Sampler) -> Iterator[Trial]:
        if sum(sampler.shape.widths) > 24:
            return
        sampler.at_most(8)
        valid = sampler.case(self.operation.name, self.draw(sampler))
        free = sampler.conventions.baseline == "any"
        usable = [each for each in self.spoilers if free or not each.needs_any_baseline]
        if usable and (invalid := (spoiler := sampler.in_rotation(usable)).spoil(valid)):
            questions = [(self.operation, valid), (self.operation, invalid)]
            yield Trial(questions, partial(self._findings, (valid, spoiler)), controls=1)

    def _findings(
        self, spoiled: tuple[Case, Spoiler], exchanges: Sequence[Exchange]
    ) -> Iterator[Finding]:
        control, exchange = exchanges
        mark = exchange.worst()
        if mark.grade is Grade.RIGHT and control.refusal is not None:
            mark = Mark(Grade.UNJUDGED, "it refuses the valid input too")
        elif mark.grade is Grade.RIGHT and control.unsupported:
            mark = control.worst()
        yield Finding(self.name, mark, exchange, spoiled=spoiled)
