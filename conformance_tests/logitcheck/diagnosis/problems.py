"""Gathering broken requirements into their causes, each with a diagnosis and a counterexample."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import msgspec

from ..cases.case import Case
from ..checks import Refusal, Sampled
from ..faults import FAULTS, Fault, Form
from ..faults.state import STATE_BETWEEN_CALLS
from ..judging.exchange import Exchange
from ..protocol.messages import Conventions
from ..reports.counterexample import counterexample
from ..reports.report import Problem
from ..running.examination import Examination, Progress
from ..running.known import Known
from ..running.tally import Evidence, Tally
from .declaration import find_declaration
from .difference import describe
from .history import fails_afresh, needed_history
from .naming import Match, Namer, reproduces, resemblance, upheld
from .shrinking import Shrinker, kind_of_failure

_NO_NAME = "No named fault was confirmed."
_INTERMITTENT = "It did not fail again when the same requests were repeated in a fresh process."


@dataclass
class Broken:
    tally: Tally
    form: Form | None = None
    declaration: Conventions | None = None
    known: bool = False

    @property
    def witness(self) -> Evidence | None:
        """The simplest failure that shows the named fault."""
        for each in self.tally.failures:
            exchange, fields = each.finding.exchange, each.finding.fields
            if self.form and reproduces(self.form, exchange, fields) is Match.YES:
                return each
        return None

    @property
    def evidence(self) -> Evidence:
        return self.witness or self.tally.failures[0]

    @property
    def is_about_answers(self) -> bool:
        breach = self.evidence.finding.exchange.breach
        return self.tally.requirement.subject != "protocol" and not breach

    @property
    def cause(self) -> object:
        """Requirements with equal causes are reported together."""
        exchange = self.evidence.finding.exchange
        if self.tally.requirement.id == "protocol.arguments":
            return self.tally.requirement.id
        if exchange.breach:
            return exchange.breach.requirement
        if self.declaration or self.form:
            return self.declaration or (self.form and self.form.fault)
        if exchange.case.invalid:
            return self.tally.requirement.title
        finding = self.evidence.finding
        unreadable = bool(exchange.worst(finding.fields).reason)
        return exchange.operation.name, self.tally.verdict, kind_of_failure(exchange), unreadable


def find_problems(
    examination: Examination, progress: Progress, known: Known
) -> tuple[list[Problem], dict[str, str]]:
    """The problems, failures first, and the diagnosis of each requirement that has one."""
    broken = sorted((Broken(t) for t in examination.tallies.values() if t.failed), key=_clarity)
    namer = Namer(examination)
    nameable = [each for each in broken if each.is_about_answers]
    for done, each in enumerate(nameable):
        progress("diagnosing", done, len(nameable))
        each.form = namer.name(each.tally.failures)
    for each in nameable:
        each.form = (
            each.form or namer.recall(each.tally.failures) or namer.extend(each.tally.failures)
        )
    for each in broken:
        if entry := known.get(each.tally.requirement.id):
            # A name that an earlier run confirmed stands until an answer speaks against it.
            if each.is_about_answers and (listed := FAULTS.get(entry.diagnosis or "")):
                each.form = each.form or upheld(listed, each.tally.failures)
            each.known = entry.covers(
                each.form.fault.id if each.form else None, each.tally.symptoms
            )
    _declare(examination, [each for each in nameable if not each.known])
    causes: dict[object, list[Broken]] = defaultdict(list)
    for each in broken:
        causes[each.cause, each.known].append(each)

    problems, diagnoses = [], {}
    for done, group in enumerate(causes.values()):
        progress("shrinking", done, len(causes))
        problems.append(problem := _problem(examination, group))
        for each in group:
            own = each.form.fault.id if each.form else None
            if name := own if each.declaration else problem.diagnosis:
                diagnoses[each.tally.requirement.id] = name
    return problems, diagnoses


def _clarity(broken: Broken) -> tuple[bool, bool, bool]:
    """Sampled cases are the best witnesses: there are many, and each is judged on its own."""
    tally = broken.tally
    return (
        tally.verdict != "fail",
        tally.requirement.subject != "protocol",
        not isinstance(tally.failures[0].check, Sampled | Refusal),
    )


def _declare(examination: Examination, broken: Sequence[Broken]) -> None:
    open_to_it = [
        each
        for each in broken
        if each.tally.verdict == "fail" and (each.form is None or each.form.fault.conventional)
    ]
    if not (found := find_declaration(examination, [each.tally for each in open_to_it])):
        return
    cured = [each for each in open_to_it if any(each.tally is tally for tally in found[1])]
    # A restriction can also hide what one request leaves behind for the next.
    first = cured[0].evidence.finding
    if cured[0].form or fails_afresh(examination.candidate, first, first.exchange.case):
        for each in cured:
            each.declaration = found[0]


def _problem(examination: Examination, group: Sequence[Broken]) -> Problem:
    lead = next((each for each in group if each.witness), group[0])
    candidate, finding = examination.candidate, lead.evidence.finding
    fault: Fault | None = lead.form.fault if lead.form else None
    earlier: list[Case] = []
    shown, explanation = finding.exchange, ""
    if lead.known:
        pass  # Nobody is going to read its counterexample.
    elif fault or lead.declaration or not _may_depend_on_history(lead):
        shown = Shrinker(candidate, finding, lead.form).shrink()
    elif fails_afresh(candidate, finding, shown.case):
        shrunk = Shrinker(candidate, finding, None).shrink()
        shown = shrunk if fails_afresh(candidate, finding, shrunk.case) else shown
    elif history := needed_history(examination, lead.evidence):
        fault, earlier = STATE_BETWEEN_CALLS, history
    else:
        explanation = _INTERMITTENT
    if not (fault or explanation):
        explanation = _described(lead, shown)
    return Problem(
        lead.tally.verdict,
        [each.tally.requirement.id for each in (lead, *(e for e in group if e is not lead))],
        counterexample(shown, candidate.launch, earlier),
        fault.id if fault else None,
        fault.explanation if fault else explanation,
        fault.fix if fault else "",
        msgspec.to_builtins(lead.declaration) if lead.declaration else None,
    )


def _may_depend_on_history(broken: Broken) -> bool:
    """Asking afresh costs a restart, so it is kept for answers that fail outright."""
    finding = broken.evidence.finding
    outright = finding.exchange.worst(finding.fields).grade is finding.mark.grade
    hung = kind_of_failure(finding.exchange) == "protocol.timely"
    return broken.tally.verdict == "fail" and outright and not hung


def _described(broken: Broken, shown: Exchange) -> str:
    requirement = broken.tally.requirement
    if requirement.subject == "protocol" or shown.case.invalid:
        return requirement.text
    others = [each.finding.exchange for each in broken.tally.failures]
    sentences = [_NO_NAME, describe(shown, others)]
    if broken.tally.verdict == "fail" and (similar := resemblance(broken.tally.failures)):
        sentences.append(f"Where it fails, it answers as {' or '.join(similar)} would.")
    return " ".join(filter(None, sentences))
