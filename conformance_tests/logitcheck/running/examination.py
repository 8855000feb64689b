"""Asking a candidate the cases of every selected check."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from copy import copy

from ..cases.sampler import Sampler
from ..checks.check import Check, Finding, Trial
from ..judging.answers import Grade, Mark
from ..judging.exchange import Exchange, ask
from ..operations import CHECKS
from ..protocol.candidate import Candidate
from ..protocol.messages import Conventions
from ..reports.report import NOT_OFFERED
from ..specification import requirements
from .settings import DEFAULT_CASES, Settings
from .tally import Evidence, Tally

Progress = Callable[[str, int, int], None]
"""Is told the operation in hand, the trials done, and the trials in all."""

_HANGS_PER_OPERATION = 2
_BREACHES_PER_OPERATION = 5
_HANGS_IN_A_ROW = 5


class Examination:
    """`stored` trials come from files, each with its check, and are asked before any other."""

    def __init__(
        self, candidate: Candidate, settings: Settings, stored: Sequence[tuple[Check, Trial]] = ()
    ) -> None:
        self.candidate, self.settings = candidate, settings
        self.cases = self.unsupported = 0
        selected = {each.id: each for each in settings.selected()}
        self.checks = [check for check in CHECKS if selected.keys() & set(check.requirements)]
        self.tallies = {
            name: Tally(selected[name], check.operation.name)
            for check in self.checks
            for name in check.requirements
            if name in selected
        }
        # A copy of a check stands for its stored trials.
        copies = {check: copy(check) for check in self.checks}
        self.stored: dict[Check, list[Trial]] = {}
        for check, trial in stored:
            if check in copies:
                self.stored.setdefault(copies[check], []).append(trial)
        self.checks[:0] = self.stored
        self.notes: list[str] = []
        self.asked: dict[Check, int] = {}
        """How many trials of each check were asked, in order."""
        self._hangs: Counter[str] = Counter()
        self._breaches: Counter[str] = Counter()
        self._hangs_in_a_row = 0

    def run(self, progress: Progress) -> None:
        offered = self.candidate.hello.operations
        done = 0
        total = sum(self.size(check) for check in self.checks if check.operation.name in offered)
        for check in self.checks:
            if obstacle := self._obstacle(check):
                self._skip(check, obstacle, self.size(check))
            else:
                for turn in self._examine(check):
                    progress(check.operation.name, done + turn, total)
            done += self.size(check) * (check.operation.name in offered)

    def cases_for(self, operation: str) -> int:
        if self.settings.cases is not None:
            return self.settings.cases
        return min(DEFAULT_CASES, self.candidate.hello.cases.get(operation, DEFAULT_CASES))

    def size(self, check: Check) -> int:
        if check in self.stored:
            return len(self.stored[check])
        return check.size(
            min(self.cases_for(each.name) for each in (check.operation, *check.needs))
        )

    def trials(
        self, check: Check, conventions: Conventions | None = None, fresh: int = 0
    ) -> Iterator[Trial]:
        """The trials of this run, or so many fresh ones."""
        if check in self.stored and not fresh:
            return iter(self.stored[check])
        name = f"{check.name} afresh" if fresh else check.name
        sampler = Sampler(self.settings.seed, name, self.candidate.hello, conventions)
        return check.trials(sampler, fresh or self.size(check))

    def ask(self, trial: Trial, conventions: Conventions | None = None) -> list[Exchange]:
        """Every question of a trial, or those up to a breach of the protocol."""
        exchanges: list[Exchange] = []
        for operation, case in trial.questions:
            exchanges.append(ask(self.candidate, operation, case, conventions, trial.figures))
            if exchanges[-1].breach:
                break
        return exchanges

    def _examine(self, check: Check) -> Iterator[int]:
        turn = -1
        for turn, trial in enumerate(self.trials(check)):
            exchanges = self.ask(trial)
            self.asked[check] = turn + 1
            if exchanges[-1].breach:
                self._breach(check, exchanges[-1], turn)
                return
            self._hangs_in_a_row = 0
            findings = [
                each for each in trial.findings(exchanges) if each.requirement in self.tallies
            ]
            for finding in findings:
                self.tallies[finding.requirement].add(Evidence(finding, check, turn))
            asked = exchanges[trial.controls :]
            self.unsupported += sum(each.unsupported for each in asked)
            if any(finding.mark.grade is not Grade.UNJUDGED for finding in findings):
                self.cases += sum(each.worst().grade is not Grade.UNJUDGED for each in asked)
            for exchange in exchanges:
                if exchange.changed:
                    self._protocol("protocol.arguments", check, exchange, turn)
            yield turn
        if turn < 0:
            self._skip(check, self._why_no_case(check), 0)

    def _why_no_case(self, check: Check) -> str:
        return "its conventions rule out every case" if self.size(check) else "--cases is 0"

    def _breach(self, check: Check, exchange: Exchange, turn: int) -> None:
        """The rest of the check is dropped: it would cost a restart for each case."""
        assert exchange.breach is not None
        self._protocol(exchange.breach.requirement, check, exchange, turn)
        hung = exchange.breach.requirement == "protocol.timely"
        self._hangs_in_a_row += hung
        self._hangs[check.operation.name] += hung
        self._breaches[check.operation.name] += 1
        self.cases += 1
        if exchange.operation is not check.operation:
            why = f"it rests on `{exchange.operation.name}`, which broke the protocol"
            return self._skip(check, why, self.size(check) - turn)
        first = next(name for name in check.requirements if name in self.tallies)
        self._skip(check, "the candidate broke the protocol", self.size(check) - turn)
        self.tallies[first].add(Evidence(Finding(first, exchange.worst(), exchange), check, turn))

    def _protocol(self, name: str, check: Check, exchange: Exchange, turn: int) -> None:
        tally = self.tallies.setdefault(name, Tally(requirements()[name], exchange.operation.name))
        tally.add(Evidence(Finding(name, Mark(Grade.WRONG), exchange), check, turn))

    def _obstacle(self, check: Check) -> str | None:
        offered = self.candidate.hello.operations
        if check.operation.name not in offered:
            return NOT_OFFERED
        for name in (operation.name for operation in (check.operation, *check.needs)):
            if name not in offered:
                return f"it needs `{name}`, which is not offered"
            if self._hangs[name] >= _HANGS_PER_OPERATION:
                return f"gave up on `{name}`, which keeps hanging"
            if self._breaches[name] >= _BREACHES_PER_OPERATION:
                return f"gave up on `{name}`, which keeps breaking the protocol"
        if self._hangs_in_a_row >= _HANGS_IN_A_ROW:
            return "gave up on the candidate, which hangs on everything"
        return None

    def _skip(self, check: Check, reason: str, count: int) -> None:
        for name in check.requirements:
            if name in self.tallies:
                self.tallies[name].skip(reason, count)
