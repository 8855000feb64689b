"""A report as JUnit XML, with one test case for each requirement."""

from collections import Counter
from collections.abc import Iterator
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from .board import title
from .report import Report, Result
from .terminal import describe_candidate, problem_text, why_untested
from .text import safe

Outcome = tuple[str, str, str]
"""The element, its message and its text."""


def junit(report: Report) -> bytes:
    root = Element("testsuites")
    name = safe(f"logitcheck: {describe_candidate(report.candidate)}")
    suite, counts = SubElement(root, "testsuite", name=name), Counter[str]()
    for group, case_name, outcome in _cases(report):
        case = SubElement(suite, "testcase", classname=safe(group), name=safe(case_name), time="0")
        if outcome:
            tag, message, text = outcome
            counts[tag] += 1
            attributes = {"message": safe(message)} if message else {}
            SubElement(case, tag, attributes).text = safe(text) or None
    totals = {"failures": "failure", "errors": "error", "skipped": "skipped"}
    suite.attrib |= {"tests": str(len(suite))} | {k: str(counts[tag]) for k, tag in totals.items()}
    indent(root)
    return bytes(tostring(root, "utf-8", xml_declaration=True)) + b"\n"


def _cases(report: Report) -> Iterator[tuple[str, str, Outcome | None]]:
    for result in report.results:
        yield f"logitcheck.{result.operation}", result.requirement, _outcome(result, report)
    reported = {result.requirement for result in report.results}
    for name in sorted(report.outdated.keys() - reported):
        yield "logitcheck.protocol", name, ("failure", f"{name} {report.outdated[name]}", "")
    if report.status == "could not be checked":
        yield "logitcheck", "run", ("error", report.status, "\n".join(report.notes))


def _outcome(result: Result, report: Report) -> Outcome | None:
    name = result.requirement
    if report.counts_as_failure(result):
        message = title(name) + f" ({result.diagnosis})" * bool(result.diagnosis)
        return "failure", message, problem_text(report, name)
    if name in report.outdated:
        return "failure", f"the known failure {name} {report.outdated[name]}", ""
    return {
        "known": ("skipped", f"known failure: {result.known_reason}", ""),
        "untested": ("skipped", f"not tested: {why_untested(result)}", ""),
        "warn": ("system-out", "", problem_text(report, name) if result.failed else ""),
    }.get(result.verdict)
