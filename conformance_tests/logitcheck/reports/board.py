"""Reports side by side: candidates by requirements."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from ..specification import requirements
from .report import Report, Result, Verdict

SYMBOLS: dict[Verdict, str] = {"pass": "✓", "warn": "!", "fail": "✗", "known": "k", "untested": "·"}
LEGEND = "✓ pass   ! warn   ✗ fail   k known failure   · untested   ~ some cases unsupported"
_SEVERITY: list[Verdict] = ["fail", "known", "warn", "pass", "untested"]


@dataclass
class Cell:
    """One candidate's results on a requirement, or on all those of an operation."""

    results: list[Result]

    @property
    def verdict(self) -> Verdict:
        return min((each.verdict for each in self.results), key=_SEVERITY.index, default="untested")

    @property
    def symbol(self) -> str:
        partly = self.verdict == "pass" and any(each.unsupported for each in self.results)
        return SYMBOLS[self.verdict] + "~" * partly

    @property
    def summary(self) -> str:
        """The worst verdict, and how many of the requirements passed."""
        passed = Counter(each.verdict for each in self.results)["pass"]
        tested = self.verdict != "untested"
        return SYMBOLS[self.verdict] + f" {passed}/{len(self.results)}" * tested

    @property
    def digits(self) -> float | None:
        """In the worst answer to a requirement that passed."""
        found = (each.digits for each in self.results if each.verdict == "pass")
        return min((digits for digits in found if digits is not None), default=None)


@dataclass
class Row:
    name: str
    title: str
    cells: list[Cell]


class Board:
    def __init__(self, reports: Sequence[Report]) -> None:
        self.reports = reports
        self.names = _names(reports)
        results = [result for report in reports for result in report.results]
        self.operations = [
            Row(
                name,
                "",
                [Cell([r for r in each.results if r.operation == name]) for each in reports],
            )
            for name in dict.fromkeys(result.operation for result in results)
        ]
        order = {row.name: at for at, row in enumerate(self.operations)}
        ids = dict.fromkeys(
            r.requirement for r in sorted(results, key=lambda r: order[r.operation])
        )
        self.requirements = [
            Row(
                name,
                title(name),
                [Cell([r for r in each.results if r.requirement == name]) for each in reports],
            )
            for name in ids
        ]


def tested(rows: Sequence[Row]) -> list[Row]:
    return [row for row in rows if any(cell.verdict != "untested" for cell in row.cells)]


def title(requirement: str) -> str:
    """A report from another version may name a requirement that this one lacks."""
    return requirements()[requirement].title if requirement in requirements() else ""


def _names(reports: Sequence[Report]) -> list[str]:
    """As short as tells them apart."""
    plain = [report.candidate.name[:40] for report in reports]
    versioned = [
        f"{name} {r.candidate.version or ''}".strip()
        for name, r in zip(plain, reports, strict=True)
    ]
    return [
        name
        if plain.count(name) == 1
        else longer
        if versioned.count(longer) == 1
        else f"{name} #{at + 1}"
        for at, (name, longer) in enumerate(zip(plain, versioned, strict=True))
    ]
