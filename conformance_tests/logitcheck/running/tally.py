"""The findings on one requirement, and the verdict that they add up to."""

from collections import Counter
from dataclasses import dataclass, field

from ..checks.check import Check, Finding
from ..judging.answers import Grade
from ..reports.report import NO_REPLY, Result, Verdict
from ..specification import Requirement

_KEPT = 10
_REASONS_KEPT = 4
_BREACHES = {"protocol.alive": "crash", "protocol.timely": "hang", "protocol.reply": "bad-reply"}


@dataclass
class Evidence:
    finding: Finding
    check: Check
    turn: int
    """How many trials of the check came before."""

    @property
    def simplicity(self) -> tuple[bool, int]:
        exchange = self.finding.exchange
        return exchange.breach is None, exchange.case.size

    @property
    def symptom(self) -> str:
        exchange = self.finding.exchange
        if exchange.breach:
            return _BREACHES[exchange.breach.requirement]
        return "wrong-answer" if exchange.refusal is None else "refusal"


@dataclass
class Tally:
    requirement: Requirement
    operation: str
    judged: int = 0
    failed: int = 0
    unsupported: int = 0
    digits: float | None = None
    unjudged: Counter[str] = field(default_factory=Counter)
    symptoms: set[str] = field(default_factory=set)
    failures: list[Evidence] = field(default_factory=list)
    """The smallest few, any breach of the protocol first."""

    def add(self, evidence: Evidence) -> None:
        grade, reason, digits = evidence.finding.mark
        if grade is Grade.UNJUDGED:
            self.unsupported += reason.startswith("unsupported")
            self.skip(reason)
            return
        self.judged += 1
        if digits is not None and (self.digits is None or digits < self.digits):
            self.digits = digits
        if grade is not Grade.RIGHT:
            self.failed += 1
            self.symptoms.add(evidence.symptom)
            self.failures.append(evidence)
            self.failures.sort(key=lambda each: each.simplicity)
            del self.failures[_KEPT:]

    def skip(self, reason: str, count: int = 1) -> None:
        crowded = len(self.unjudged) >= _REASONS_KEPT and reason not in self.unjudged
        if crowded and reason.startswith("unsupported"):
            reason = "unsupported: for other reasons"
        self.unjudged[reason] += count

    @property
    def verdict(self) -> Verdict:
        if self.failed:
            broke_protocol = self.failures[0].finding.exchange.breach is not None
            return "fail" if self.requirement.level == "MUST" or broke_protocol else "warn"
        # Passing the easy few and declining the rest is not a pass.
        enough = self.judged >= max(1, self.unjudged.total()) and NO_REPLY not in self.unjudged
        return "pass" if enough else "untested"

    def result(self, diagnosis: str | None) -> Result:
        return Result(
            self.requirement.id,
            self.operation,
            self.requirement.level,
            self.verdict,
            diagnosis,
            self.judged,
            self.failed,
            self.unsupported,
            dict(self.unjudged.most_common()),
            None if self.digits is None else round(self.digits, 1),
            sorted(self.symptoms),
        )
