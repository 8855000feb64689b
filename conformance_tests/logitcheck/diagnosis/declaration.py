"""Telling a convention from a bug: are the answers right under one that was not declared?"""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import product
from typing import get_args, get_type_hints

import msgspec

from ..checks import Sampled
from ..checks.check import Check
from ..judging.answers import Grade
from ..judging.exchange import ask
from ..operations import CHECKS
from ..protocol.messages import Conventions
from ..protocol.translation import admits
from ..running.examination import Examination
from ..running.tally import Tally

_EVIDENCE = 3
_RETRIALS = 25
_SPOT_CHECKS = 8
_PERVASIVE = 0.2


def find_declaration(
    examination: Examination, failing: Sequence[Tally]
) -> tuple[Conventions, list[Tally]] | None:
    """The conventions that cure the most failures with the fewest changes, and those they cure."""
    declared = examination.candidate.hello.conventions
    # A convention shows in most cases. A rare failure that one happens to avoid is a bug.
    if not any(map(_is_pervasive, failing)):
        return None

    @cache
    def right_when_translated(tally: int, at: int, baseline: str, coefficients: str) -> bool:
        if (baseline, coefficients) == (declared.baseline, declared.coefficients):
            return False
        finding = failing[tally].failures[at].finding
        changed = msgspec.structs.replace(declared, baseline=baseline, coefficients=coefficients)
        exchange = ask(
            examination.candidate, finding.exchange.operation, finding.exchange.case, changed
        )
        return exchange.worst(finding.fields).grade in (Grade.RIGHT, Grade.IMPRECISE)

    def cured(other: Conventions) -> list[Tally]:
        return [
            tally
            for index, tally in enumerate(failing)
            if all(
                not admits(other, evidence.finding.exchange.case)
                or right_when_translated(index, at, other.baseline, other.coefficients)
                for at, evidence in list(enumerate(tally.failures))[-_EVIDENCE:]
            )
        ]

    options = [(other, cured(other)) for other in _alternatives(declared)]
    options.sort(key=lambda option: (-len(option[1]), _changes(declared, option[0])))
    for other, tallies in options[:3]:
        working = {
            name for name in {t.operation for t in tallies} if _works(examination, name, other)
        }
        tallies = [t for t in tallies if t.operation in working and _holds(examination, t, other)]
        if any(map(_is_pervasive, tallies)) and _breaks_nothing(examination, other):
            return other, tallies
    return None


def _is_pervasive(tally: Tally) -> bool:
    sampled = isinstance(tally.failures[0].check, Sampled)
    return sampled and tally.failed >= max(_EVIDENCE, _PERVASIVE * tally.judged)


def _alternatives(declared: Conventions) -> list[Conventions]:
    """A restriction that was declared can be replaced, but lifting it would cure nothing."""
    choices = [
        [value for value in get_args(hint) if value != "any" or getattr(declared, name) == "any"]
        for name, hint in get_type_hints(Conventions).items()
    ]
    return [other for values in product(*choices) if (other := Conventions(*values)) != declared]


def _changes(declared: Conventions, other: Conventions) -> int:
    return sum(
        getattr(declared, name) != getattr(other, name) for name in declared.__struct_fields__
    )


def _grades(
    examination: Examination, check: Check, requirement: str, other: Conventions, trials: int
) -> Iterator[Grade]:
    for trial in examination.trials(check, other, fresh=trials):
        exchanges = examination.ask(trial, other)
        if exchanges[-1].breach:
            yield Grade.WRONG
            return
        yield from (f.mark.grade for f in trial.findings(exchanges) if f.requirement == requirement)


def _holds(
    examination: Examination, tally: Tally, other: Conventions, trials: int = _RETRIALS
) -> bool:
    name = tally.requirement.id
    check = next(each for each in examination.checks if name in each.requirements)
    return Grade.WRONG not in _grades(examination, check, name, other, trials)


def _works(examination: Examination, operation: str, other: Conventions) -> bool:
    """Ruling out the failing cases is no cure unless the operation is right in those left."""
    for check in CHECKS:
        if isinstance(check, Sampled) and check.operation.name == operation:
            for name in check.requirements:
                grades = set(_grades(examination, check, name, other, _SPOT_CHECKS))
                if Grade.RIGHT in grades and Grade.WRONG not in grades and "accuracy" not in name:
                    return True
    return False


def _breaks_nothing(examination: Examination, other: Conventions) -> bool:
    """Restrictions only ask less. Another coefficient order must suit every operation."""
    if other.coefficients == examination.candidate.hello.conventions.coefficients:
        return True
    sampled = {check.name for check in examination.checks if isinstance(check, Sampled)}
    passed = [
        t for name, t in examination.tallies.items() if name in sampled and t.verdict == "pass"
    ]
    return all(_holds(examination, tally, other, _SPOT_CHECKS) for tally in passed)
