"""The list of known failures: reading it, holding a report to it, and bringing it up to date."""

from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec

from ..errors import CannotCheck
from ..files import load_toml, read_text, write_whole
from ..reports.report import Report, Result
from ..specification import requirements
from .settings import suggestion

KNOWN_FORMAT = 1
UNNAMED = "unnamed"
_NEW_FILE = f"""# Failures that logitcheck is to accept. Say in each reason why.
format = {KNOWN_FORMAT}
"""


class Entry(msgspec.Struct, forbid_unknown_fields=True):
    reason: Annotated[str, msgspec.Meta(pattern=r"\S")]
    diagnosis: str | None = None
    """A fault's id, or `unnamed`. Without one, any cause is accepted."""

    def covers(self, diagnosis: str | None) -> bool:
        return self.diagnosis in (None, diagnosis or UNNAMED)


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
            raise CannotCheck(
                f"{path}: {name} needs a reason, and may have a diagnosis ({error})"
            ) from None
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
            report.outdated[name] = "now passes"
        elif result and result.failed and entry.covers(result.diagnosis):
            result.verdict, result.known_reason = "known", entry.reason
        elif result and result.failed:
            now = result.diagnosis or UNNAMED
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
            holder[key]["diagnosis"] = results[name].diagnosis or UNNAMED
            changes.append(f"changed {name}")
        else:
            del holder[key]
            changes.append(f"removed {name}")
    for name, result in results.items():
        if name not in places and report.counts_as_failure(result):
            entry = tomlkit.inline_table()
            entry.update(diagnosis=result.diagnosis or UNNAMED, reason=_reason(name, report))
            table[name] = entry
            changes.append(f"added {name}")
    if changes or not path.exists():
        write_whole(path, tomlkit.dumps(document).encode())
    return changes


def _reason(name: str, report: Report) -> str:
    problem = next(each for each in report.problems if name in each.requirements)
    if problem.diagnosis:
        return problem.explanation.partition(". ")[0].removesuffix(".") + "."
    return f"Not yet met: {requirements()[name].title}."
