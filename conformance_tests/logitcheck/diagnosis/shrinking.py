"""Shrinking a failing case until a person can check it by hand, in a bounded number of calls."""

from itertools import islice

from ..cases.case import Case, to_json
from ..checks.check import Finding
from ..faults import Form
from ..judging.answers import Grade
from ..judging.exchange import Exchange, ask, unasked
from ..protocol.candidate import Candidate
from ..protocol.translation import admits
from .edits import STRUCTURAL, Edit, plainer_labels
from .naming import Match, goes_wrong, reproduces
from .simpler import complexity, plainer_arrays, plainer_entries

MAX_CALLS = 150
_MAX_ATTEMPTS = 2500
_RESTART_COST = 15
"""In calls. A hang costs the whole time limit, so it is not shrunk at all."""
_EDITS: list[Edit] = [*STRUCTURAL, plainer_labels, plainer_arrays, *STRUCTURAL, plainer_entries]


def kind_of_failure(exchange: Exchange) -> str:
    if exchange.breach:
        return exchange.breach.requirement
    if exchange.case.invalid:
        return "accepted"
    return "refused" if exchange.refusal is not None else "answered"


def fails_alike(finding: Finding, exchange: Exchange) -> bool:
    if finding.requirement == "protocol.arguments":
        return bool(exchange.changed)
    if kind_of_failure(exchange) != kind_of_failure(finding.exchange):
        return False
    mark, first = (each.worst(finding.fields) for each in (exchange, finding.exchange))
    # A wrong value must not turn into a wrong shape, which has another cause.
    return mark.grade is finding.mark.grade and (bool(first.reason) or not mark.reason)


class Shrinker:
    """With a named fault, a case is asked only if the fault fails on it, and must still show it."""

    def __init__(self, candidate: Candidate, finding: Finding, form: Form | None) -> None:
        declared = candidate.hello.cases.get(finding.exchange.case.operation, MAX_CALLS)
        # A candidate that declares itself slow gets fewer calls.
        self._calls_left = min(MAX_CALLS, 2 * declared)
        self._candidate, self._finding, self._form = candidate, finding, form
        self._best = finding.exchange
        # An invalid case is shrunk by shrinking the valid one that it was made from.
        origin = finding.exchange.case.origin
        self._valid = origin[0] if origin else finding.exchange.case
        self._spoiler = origin[1] if origin else None
        self._complexity = complexity(self._valid)
        self._attempts = 0
        self._seen: set[int] = set()

    def shrink(self) -> Exchange:
        stubborn = self._best.case.invalid and not self._spoiler
        if stubborn or kind_of_failure(self._best) == "protocol.timely":
            return self._best
        before = None
        while before is not self._valid:
            before = self._valid
            for edit in _EDITS:
                self._apply(edit)
        return self._best

    def _apply(self, edit: Edit) -> None:
        """After a success the edit starts over on the new case, from where it had got to."""
        position = 0
        while True:
            for changes in islice(edit(self._valid.args), position, None):
                if self._calls_left <= 0 or self._attempts >= _MAX_ATTEMPTS:
                    return
                if self._try(self._valid.but(**changes)):
                    break
                position += 1
            else:
                return

    def _try(self, edited: Case) -> bool:
        valid = edited.in_arithmetic(self._best.precision.arithmetic)
        key, effort = hash(repr(to_json(valid.args))), complexity(valid)
        if key in self._seen or effort >= self._complexity:
            return False
        self._seen.add(key)
        self._attempts += 1
        case = self._spoiler.spoil(valid) if self._spoiler else valid
        if case is None or not self._is_worth_asking(valid, case):
            return False
        exchange = ask(self._candidate, self._best.operation, case)
        self._calls_left -= _RESTART_COST if exchange.breach else 1
        if kind_of_failure(exchange) == "protocol.timely":
            self._calls_left = 0
        if not fails_alike(self._finding, exchange):
            return False
        if self._form and reproduces(self._form, exchange, self._finding.fields) is not Match.YES:
            return False
        self._best, self._valid, self._complexity = exchange, valid, effort
        return True

    def _is_worth_asking(self, valid: Case, case: Case) -> bool:
        operation, precision = self._best.operation, self._best.precision
        if not operation.is_valid(valid, precision):
            return False
        if case.invalid and operation.is_valid(case, precision):
            return False
        conventions = self._candidate.hello.conventions
        if not all(
            admits(conventions, c) and operation.is_fair(c, precision) for c in (valid, case)
        ):
            return False
        if not self._form or self._form.signature:
            return True
        question = unasked(self._candidate, operation, case)
        grade = max(self._finding.mark.grade, Grade.IMPRECISE)
        return goes_wrong(self._form, question, self._finding.fields, grade)
