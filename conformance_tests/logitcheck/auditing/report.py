"""What an audit found. `--json` writes exactly this."""

from msgspec import Struct

from ..data.summary import DataSummary
from ..reports.report import EXIT_STATUS, Status, Verdict

AUDIT_FORMAT = 1


class Worst(Struct):
    """The entry that is furthest from the right one."""

    label: str
    exported: float
    right: float
    standard_errors: float
    """The distance, less what rounding accounts for."""


class Result(Struct):
    part: str
    requirement: str
    verdict: Verdict
    diagnosis: str | None = None
    explanation: str = ""
    digits: float | None = None
    judged: int = 0
    failed: int = 0
    unjudged: int = 0
    """Entries that were rounded by more than a standard error."""
    rounding: float = 0
    """The most that was allowed for rounding in a judged entry, in standard errors."""
    worst: Worst | None = None


class Conclusion(Struct):
    """How the export was read."""

    baseline: str
    logits: dict[str, str]
    """The category of each label."""
    statements: list[str]


class Audit(Struct, kw_only=True):
    format: int = AUDIT_FORMAT
    status: Status
    data: DataSummary
    results: list[Result]
    reading: Conclusion | None = None
    other_readings: list[Conclusion] = []
    """Those that fit as well."""
    notes: list[str] = []

    @property
    def conforms(self) -> bool:
        return self.status == "conforms"

    @property
    def exit_status(self) -> int:
        return EXIT_STATUS[self.status]
