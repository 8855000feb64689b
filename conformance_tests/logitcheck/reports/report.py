"""What a run found. `--json` writes exactly this."""

from pathlib import Path
from typing import Any, Literal

from msgspec import Struct

from ..files import load_json
from ..protocol.messages import Hello
from ..specification import Level

REPORT_FORMAT = 1
NOT_OFFERED = "the candidate does not offer this operation"
Verdict = Literal["pass", "warn", "fail", "known", "untested"]
Status = Literal["conforms", "does not conform", "could not be checked"]
EXIT_STATUS: dict[Status, int] = {"conforms": 0, "does not conform": 1, "could not be checked": 2}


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


class Report(Struct, kw_only=True):
    format: int = REPORT_FORMAT
    logitcheck: str
    status: Status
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
    notes: list[str] = []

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
