"""The list of known failures: reading it, holding a report to it, and bringing it up to date."""

from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

import msgspec

from ..errors import CannotCheck
from ..files import load_toml, read_text, write_whole
from ..reports.report import Report, Result
from ..specification import requirements
from .settings import DEFAULT_CASES, suggestion

KNOWN_FORMAT = 1
NOW_PASSES = "now passes"
_NEW_FILE = f"""# Failures that logitcheck is to accept. Say in each reason why.
format = {KNOWN_FORMAT}
"""


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    reason: str = ""
    diagnosis: str | None = None
    """A fault's id, or symptoms joined by +. Without one, any cause is accepted."""
    seed: int = 0
    cases: int | None = None
    """With the seed, the run in which it was seen to fail."""

    def covers(self, diagnosis: str | None, symptoms: Iterable[str]) -> bool:
        if self.diagnosis is None:
            return True
        return set([diagnosis] if diagnosis else symptoms) <= set(self.diagnosis.split("+"))


def _cause(result: Result) -> str:
    return result.diagnosis or "+".join(result.symptoms)


Known = Mapping[str, Entry]


def load_known(path: Path) -> Known:
    document = load_toml(path)
    if (version := document.pop("format", KNOWN_FORMAT)) != KNOWN_FORMAT:
        newer = isinstance(version, int) and version > KNOWN_FORMAT
        advice = "needs a newer logitcheck" if newer else f"should be the number {KNOWN_FORMAT}"
        raise CannotCheck(f"{path} has format {version!r}, which {advice}")
    table = document.pop("known", {})
    if document or not isinstance(table, dict):
        stray = next(iter(document), "known")
        raise CannotCheck(f"{path} has `{stray}` outside the table [known], where entries belong")
    known = {}
    for name, holder, key in _entries(table):
        if name not in requirements():
            hint = suggestion(name, set(requirements()))
            raise CannotCheck(f"{path} lists {name}, which is no requirement.{hint}")
        entry = {"reason": holder[key]} if isinstance(holder[key], str) else holder[key]
        try:
            known[name] = msgspec.convert(entry, Entry)
        except msgspec.ValidationError as error:
            raise CannotCheck(f"{path}: the entry {name} is not valid: {error}") from None
        if not known[name].reason.strip():
            raise CannotCheck(f"{path}: the entry {name} needs a reason")
    return known


def _entries(table: Any) -> Iterator[tuple[str, Any, str]]:
    """Each id, with the table and key that hold it. TOML nests an id that is not in quotes."""
    for key, value in table.items():
        if "." not in key and isinstance(value, dict) and value and "reason" not in value:
            yield from ((f"{key}.{inner}", value, inner) for inner in value)
        else:
            yield key, table, key


def settle(report: Report, known: Known) -> None:
    """Mark the failures that are listed, and note the entries that no longer hold."""
    results = {result.requirement: result for result in report.results}
    report.outdated = {}
    for name, entry in known.items():
        result = results.get(name)
        if _passes(name, result, report):
            report.outdated[name] = NOW_PASSES
        elif result and result.failed and entry.covers(result.diagnosis, result.symptoms):
            result.verdict, result.known_reason = "known", entry.reason
        elif result and result.failed:
            now = _cause(result)
            report.outdated[name] = f"is listed as {entry.diagnosis}, but now fails as {now}"
    for problem in report.problems:
        if all(results[name].verdict == "known" for name in problem.requirements):
            problem.verdict = "known"
    report.conclude()


def _passes(name: str, result: Result | None, report: Report) -> bool:
    # A report lists a requirement of the protocol only when it is broken.
    whole_run = name.startswith("protocol.") and not report.only and report.cases > 0
    return result.verdict == "pass" if result else whole_run


def update_known(path: Path, report: Report) -> list[str]:
    """Edit the file in place, so that comments and reasons stay. Says what changed."""
    import tomlkit

    document = tomlkit.parse(read_text(path) if path.exists() else _NEW_FILE)
    table = document.setdefault("known", tomlkit.table())
    places = {name: (holder, key) for name, holder, key in _entries(table)}
    results = {result.requirement: result for result in report.results}
    changes = []
    for name in report.outdated:
        holder, key = places[name]
        if name in results and results[name].failed:
            _record(holder[key], results[name], report)
            changes.append(f"changed {name}")
        else:
            del holder[key]
            changes.append(f"removed {name}")
    for name, result in results.items():
        if name not in places and report.counts_as_failure(result):
            entry = tomlkit.inline_table()
            _record(entry, result, report)
            table[name] = entry
            changes.append(f"added {name}")
    if changes or not path.exists():
        write_whole(path, tomlkit.dumps(document).encode())
    return changes


def _record(entry: Any, result: Result, report: Report) -> None:
    """A reason that the user has written stays."""
    ours = _reason(result.requirement, entry.get("diagnosis"))
    entry["diagnosis"] = _cause(result)
    if entry.get("reason", ours) == ours:
        entry["reason"] = _reason(result.requirement, result.diagnosis)
    for key, value, usual in (
        ("seed", report.seed, 0),
        ("cases", report.cases_per_check, DEFAULT_CASES),
    ):
        if value != entry.get(key, usual):
            entry[key] = value


def _reason(requirement: str, diagnosis: str | None) -> str:
    from ..faults import FAULTS

    if diagnosis in FAULTS:
        return FAULTS[diagnosis].explanation.partition(". ")[0].removesuffix(".") + "."
    return f"Not yet met: {requirements()[requirement].title}."
