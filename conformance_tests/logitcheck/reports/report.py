"""What a run found. `--json` writes exactly this."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from ..files import load_json
from ..protocol.messages import Hello
from ..specification import Level

REPORT_FORMAT = 1
NOT_OFFERED = "the candidate does not offer this operation"
NO_REPLY = "the file has no reply to some of its requests"
Verdict = Literal["pass", "warn", "fail", "known", "untested"]
Status = Literal["conforms", "does not conform", "known failures outdated", "could not be checked"]
EXIT_STATUS: dict[Status, int] = {
    "conforms": 0,
    "does not conform": 1,
    "known failures outdated": 1,
    "could not be checked": 2,
}


class Table(Struct, omit_defaults=True):
    """Something to show a reader: one line of `text`, or labelled cells."""

    title: str
    text: str = ""
    rows: list[str] = []
    columns: list[str] = []
    cells: list[list[str]] = []
    wrong: list[tuple[int, int]] = []


class Question(Struct, omit_defaults=True):
    """A case in the specification's own conventions."""

    operation: str
    args: dict[str, Any]
    invalid: str | None = None


class Counterexample(Struct):
    question: Question
    request: dict[str, Any]
    """The arguments in the candidate's conventions, as it got them."""
    outcome: str
    """What the candidate did, in words."""
    given: list[Table]
    compared: list[Table]
    snippet: str
    earlier: list[Question] = []
    """What must be asked first, in the same process, for the failure to show."""
    log: str = ""


class Problem(Struct):
    """One cause, with every requirement that it breaks."""

    verdict: Verdict
    requirements: list[str]
    counterexample: Counterexample
    diagnosis: str | None = None
    explanation: str = ""
    fix: str = ""
    declaration: dict[str, str] | None = None
    """Conventions under which the answers would be right."""
    saved: str | None = None
    """The file that holds the counterexample."""


class Result(Struct):
    requirement: str
    operation: str
    level: Level
    verdict: Verdict
    diagnosis: str | None = None
    judged: int = 0
    failed: int = 0
    unsupported: int = 0
    unjudged: dict[str, int] = {}
    """Why cases were not judged, with how many for each reason."""
    digits: float | None = None
    """Correct digits in the worst answer, relative to its scale."""
    symptoms: list[str] = []
    """How it failed: `wrong-answer`, `refusal`, `crash`, `hang` or `bad-reply`."""
    known_reason: str | None = None

    @property
    def lacks_replies(self) -> bool:
        return NO_REPLY in self.unjudged


class Report(Struct, kw_only=True):
    format: int = REPORT_FORMAT
    logitcheck: str
    status: Status = "could not be checked"
    candidate: Hello
    seed: int
    cases_per_check: int
    only: list[str]
    strict: bool
    cases: int
    """How many answers were judged."""
    unsupported: int
    """How many cases were answered `unsupported`."""
    results: list[Result]
    problems: list[Problem]
    outdated: dict[str, str] = {}
    """Known failures that no longer hold as listed, and how."""
    notes: list[str] = []

    def __str__(self) -> str:
        """As the command line prints it."""
        from .terminal import as_text

        return as_text(lambda terminal: terminal.report(self))

    def __repr__(self) -> str:
        return f"<Report on {self.candidate.name!r}: {self.status}, {self.cases} cases judged>"

    def counts_as_failure(self, result: Result) -> bool:
        return result.verdict == "fail" or (self.strict and result.verdict == "warn")

    def conclude(self) -> None:
        """Set the status from the results."""
        unchecked = all(result.verdict == "untested" for result in self.results)
        if any(map(self.counts_as_failure, self.results)):
            self.status = "does not conform"
        elif unchecked or any(result.lacks_replies for result in self.results):
            self.status = "could not be checked"
        else:
            self.status = "known failures outdated" if self.outdated else "conforms"

    @property
    def conforms(self) -> bool:
        return self.status == "conforms"

    @property
    def is_partial(self) -> bool:
        """Whether some of the specification went untested."""
        untested = any(result.verdict == "untested" for result in self.results)
        return bool(untested or self.unsupported or self.only)

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.status]


def load_report(path: Path) -> Report:
    return load_json(path, Report, "a logitcheck report", REPORT_FORMAT)
