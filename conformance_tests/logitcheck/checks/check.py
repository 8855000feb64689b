"""What all checks have in common: they make trials, and a trial's answers make findings."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice
from math import ceil

from ..cases.case import Args, Case
from ..cases.numbers import Tier
from ..cases.sampler import ALL_TIERS, Sampler
from ..judging.answers import Mark
from ..judging.exchange import Exchange
from ..judging.operation import Operation
from ..judging.quantity import Expected
from ..protocol.translation import admits

Draw = Callable[[Sampler], Args]


@dataclass
class Finding:
    requirement: str
    mark: Mark
    exchange: Exchange
    fields: Sequence[str] | None = None
    """The part of the answer that it is about. None is all of it."""


@dataclass
class Trial:
    questions: list[tuple[Operation, Case]]
    findings: Callable[[Sequence[Exchange]], Iterable[Finding]]
    figures: Expected | None = None
    """Stated results, to be used in place of the oracle's."""
    controls: int = 0
    """How many of the questions only qualify the others, and are not counted as judged."""


class Check(ABC):
    operation: Operation
    requirements: Sequence[str]
    needs: Sequence[Operation] = ()
    """Other operations that the candidate must offer."""
    tiers: Sequence[Tier] = ALL_TIERS
    share: float = 1
    """Its number of trials, as a part of `--cases`."""

    @property
    def name(self) -> str:
        return self.requirements[0]

    def size(self, cases: int) -> int:
        return ceil(cases * self.share)

    def trials(self, sampler: Sampler, count: int) -> Iterator[Trial]:
        """Up to `count` trials that suit the candidate's conventions and arithmetic."""
        turns = islice(sampler.turns(self.tiers, count), 4 * count + 20)
        drawn = (trial for _ in turns for trial in self.draw_trials(sampler))
        return suitable(drawn, sampler, count)

    @abstractmethod
    def draw_trials(self, sampler: Sampler) -> Iterable[Trial]: ...


def suits(operation: Operation, case: Case, sampler: Sampler) -> bool:
    return admits(sampler.conventions, case) and operation.is_fair(case, sampler.precision)


def suitable(trials: Iterable[Trial], sampler: Sampler, count: int) -> Iterator[Trial]:
    kept = (t for t in trials if all(suits(*question, sampler) for question in t.questions))
    return islice(kept, count)
