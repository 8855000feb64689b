"""Cases from files, as trials of the checks that they came from."""

from collections.abc import Collection, Iterable, Sequence
from pathlib import Path

from ..cases.case import Case
from ..checks import Sampled
from ..checks.check import Check, Finding, Trial
from ..checks.sampled import at_must
from ..errors import CannotCheck
from ..judging.exchange import Exchange
from ..operations import CHECKS, OPERATIONS
from ..protocol.candidate import Candidate
from ..reports.saved import load_saved
from .replay import restore

Stored = tuple[Check, Trial]


def owner(operation: str, requirement: str) -> Check:
    """The protocol's requirements have no check of their own, so they borrow one."""
    own = [check for check in CHECKS if check.operation.name == operation]
    serving = [check for check in own if requirement in check.requirements]
    return (serving or [check for check in own if isinstance(check, Sampled)])[0]


def stored_trial(names: Sequence[str], case: Case, earlier: Collection[Case] = ()) -> Stored:
    """A trial that bears on the requirements named, and on no others."""
    check = owner(case.operation, names[0])

    def findings(exchanges: Sequence[Exchange]) -> Iterable[Finding]:
        last = exchanges[-1]
        if isinstance(check, Sampled):
            found = check.trial(case).findings([last])
        else:
            found = [Finding(check.name, at_must(last.worst()), last)]
        return (finding for finding in found if finding.requirement in names)

    questions = [(OPERATIONS[each.operation], each) for each in (*earlier, case)]
    return check, Trial(questions, findings, controls=len(earlier))


def saved_trials(folder: Path, candidate: Candidate) -> tuple[list[Stored], list[str]]:
    """The counterexamples in a folder, and a note on each that cannot be asked."""
    if folder.exists() and not folder.is_dir():
        raise CannotCheck(f"--saved {folder}: that is a file, and a folder is needed")
    trials, notes, hello = [], [], candidate.hello
    for path in sorted(folder.glob("*.json")):
        saved = load_saved(path)
        try:
            *earlier, case = [restore(each, hello) for each in (*saved.earlier, saved.question)]
        except CannotCheck as error:
            notes.append(f"{path} was not asked: {error}.")
        else:
            trials.append(stored_trial([saved.requirement], case, earlier))
    return trials, notes
