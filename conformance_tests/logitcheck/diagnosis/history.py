"""Failures that need earlier requests in the same process."""

from collections.abc import Sequence
from itertools import islice

from ..cases.case import Case, to_json
from ..checks.check import Finding
from ..judging.exchange import Exchange, ask
from ..operations import OPERATIONS
from ..protocol.candidate import Candidate
from ..running.examination import Examination
from ..running.tally import Evidence
from .shrinking import fails_alike

_MAX_RESTARTS = 12
_MAX_HISTORY = 20_000


def ask_in_turn(candidate: Candidate, case: Case, earlier: Sequence[Case] = ()) -> Exchange:
    for each in earlier:
        ask(candidate, OPERATIONS[each.operation], each)
    return ask(candidate, OPERATIONS[case.operation], case)


def fails_afresh(
    candidate: Candidate, finding: Finding, case: Case, earlier: Sequence[Case] = ()
) -> bool:
    candidate.close()
    return fails_alike(finding, ask_in_turn(candidate, case, earlier))


def needed_history(examination: Examination, evidence: Evidence) -> list[Case] | None:
    """Few earlier cases after which the failure returns, or None if it never does."""
    finding = evidence.finding
    restarts = 0

    def fails_after(earlier: Sequence[Case]) -> bool:
        nonlocal restarts
        restarts += 1
        return fails_afresh(examination.candidate, finding, finding.exchange.case, earlier)

    history = _asked_before(examination, evidence)
    own = [case for case in history if case.operation == finding.exchange.case.operation]
    earlier = next(filter(fails_after, (own[-1:], own, history)), None)
    step = len(earlier or ()) // 2
    while earlier and step and restarts < _MAX_RESTARTS:
        shorter = next(filter(fails_after, (earlier[step:], earlier[:-step])), None)
        earlier = shorter or earlier
        step = min(step if shorter else step // 2, len(earlier) // 2)
    return earlier


def _asked_before(examination: Examination, evidence: Evidence) -> list[Case]:
    """The cases are drawn again, which costs less than keeping them all."""
    history: list[Case] = []
    for check, turns in examination.asked.items():
        last = check is evidence.check
        for trial in islice(examination.trials(check), evidence.turn + 1 if last else turns):
            history += [case for _, case in trial.questions]
            del history[:-_MAX_HISTORY]
        if last:
            failing = to_json(evidence.finding.exchange.case.args)
            while history and to_json(history.pop().args) != failing:
                pass
            break
    return history
